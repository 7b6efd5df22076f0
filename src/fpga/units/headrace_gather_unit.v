// Reads words from anywhere in a buffer at one a cycle, by having many on their way at once. Each
// takes a whole trip to memory, unless it lies in the line of the one before. Its ports are those
// of headrace_buffer_unit.
module headrace_gather_unit #(
    parameter BYTES = 4
) (
    input wire clk,
    input wire reset,
    input wire [63:0] base,
    input wire [31:0] size,
    input wire in_order,
    input wire invalidate,
    input wire flush,
    output wire idle,

    input wire request_valid,
    output wire request_ready,
    input wire request_write,
    input wire [31:0] request_offset,
    input wire [8*BYTES-1:0] request_data,
    input wire [BYTES-1:0] request_mask,
    output wire response_valid,
    input wire response_take,
    output wire [8*BYTES-1:0] response_data,

    output wire [701:0] to_port,
    input wire [516:0] from_port
);
  localparam [31:0] WITHIN_WORD = BYTES - 1;

  // A request holds one of 128 places until its response is taken, so no queue can overflow.
  reg [7:0] held;
  reg has_arrival, has_last_line;
  reg [31:0] arrival;
  reg [25:0] last_line;
  wire is_new_line = !has_last_line || arrival[31:6] != last_line;
  wire [2:0] unused_has_room;

  wire has_fetch, has_burst_room, burst_valid;
  wire [25:0] fetch;
  wire [57:0] burst_line;
  headrace_fifo #(.BITS(26), .DEPTH(128)) fetches (
      .clk(clk), .reset(reset),
      .in_valid(has_arrival && is_new_line), .in_ready(unused_has_room[0]), .in_data(arrival[31:6]),
      .out_valid(has_fetch), .out_ready(has_burst_room), .out_data(fetch));
  headrace_fifo #(.BITS(58), .DEPTH(2)) bursts (
      .clk(clk), .reset(reset),
      .in_valid(has_fetch), .in_ready(has_burst_room), .in_data(base[63:6] + {32'd0, fetch}),
      .out_valid(burst_valid), .out_ready(from_port[516]), .out_data(burst_line));
  assign to_port = {burst_valid, 1'b0, burst_line, 4'd0, 638'd0};

  wire has_read, takes_beat, has_beat, has_response_room;
  wire [5:0] read_start;
  wire [511:0] beat;
  reg has_word;
  reg [5:0] word_start;
  reg [511:0] line;
  wire advances = !has_word || has_response_room;
  wire proceeds = advances && has_read && (has_beat || !takes_beat);
  headrace_fifo #(.BITS(7), .DEPTH(128)) reads (
      .clk(clk), .reset(reset), .in_valid(has_arrival), .in_ready(unused_has_room[1]),
      .in_data({is_new_line, arrival[5:0]}),
      .out_valid(has_read), .out_ready(proceeds), .out_data({takes_beat, read_start}));
  headrace_fifo #(.BITS(512), .DEPTH(128)) beats (
      .clk(clk), .reset(reset),
      .in_valid(from_port[515]), .in_ready(unused_has_room[2]), .in_data(from_port[511:0]),
      .out_valid(has_beat), .out_ready(proceeds && takes_beat), .out_data(beat));
  headrace_fifo #(.BITS(8 * BYTES), .DEPTH(2)) responses (
      .clk(clk), .reset(reset), .in_valid(has_word), .in_ready(has_response_room),
      .in_data(line[{word_start&~WITHIN_WORD[5:0], 3'd0}+:8*BYTES]),
      .out_valid(response_valid), .out_ready(response_take), .out_data(response_data));

  assign request_ready = !held[7];
  assign idle = 1;  // Whatever is on the bus has a request that waits for it.

  always @(posedge clk) begin
    arrival <= request_offset;
    has_arrival <= !reset && request_valid;
    if (has_arrival) last_line <= arrival[31:6];
    has_last_line <= !reset && !invalidate && (has_last_line || has_arrival);
    if (proceeds) word_start <= read_start;
    if (proceeds && takes_beat) line <= beat;
    has_word <= !reset && (proceeds || !advances);
    if (reset) held <= 0;
    else if (request_valid != response_take) held <= request_valid ? held + 8'd1 : held - 8'd1;
  end

  wire unused = &{base[5:0], size, in_order, flush, request_write, request_data, request_mask,
                  from_port[514:512]};
endmodule
