// Stands between a pipeline and one buffer. It serves reads and writes in the order of their
// requests, one a cycle, and answers a read that hits four cycles after its request.
module headrace_buffer_unit #(
    parameter READS = 1,
    parameter WRITES = 1,
    parameter BYTES = 4,  // Of a word: a power of two up to 64.
    parameter LINES = 16,  // The least number of 64-byte lines kept; 0 keeps only the last word.
    parameter AHEAD = 1  // Whether the addresses mostly rise, so that reading ahead pays.
) (
    input wire clk,
    input wire reset,
    input wire [63:0] base,  // A multiple of 64.
    input wire [31:0] size,  // Nothing is read ahead beyond it.
    input wire in_order,  // Buffers may overlap, so nothing is read ahead.
    input wire invalidate,  // Forgets what was read. Only while idle.
    input wire flush,  // Writes out what is held, and stops reading ahead.
    output wire idle,  // Nothing is held, and nothing is on the bus.

    input wire request_valid,  // Only while request_ready.
    output wire request_ready,
    input wire request_write,
    input wire [31:0] request_offset,
    input wire [8*BYTES-1:0] request_data,
    input wire [BYTES-1:0] request_mask,
    output wire response_valid,
    input wire response_take,  // Only while response_valid.
    output wire [8*BYTES-1:0] response_data,

    output wire [701:0] to_port,
    input wire [516:0] from_port
);
  wire read_valid, read_taken, beat_valid, write_valid, write_taken, beat_taken, acknowledged;
  wire [61:0] read_burst, write_burst;
  wire [511:0] read_beat;
  wire [575:0] write_beat;
  assign to_port = {read_valid, write_valid, read_burst, write_burst, write_beat};
  assign {read_taken, beat_valid, write_taken, beat_taken, acknowledged, read_beat} = from_port;

  // A request holds one of eight places until it is written or its response is taken, so neither
  // queue can overflow.
  localparam REQUEST_BITS = 33 + 9 * BYTES;
  reg [3:0] held;
  reg has_arrival;
  reg [REQUEST_BITS-1:0] arrival;
  wire has_access, says_write, unused_has_room;
  wire [31:0] offset;
  wire [8*BYTES-1:0] data;
  wire [BYTES-1:0] mask;

  wire reader_ready, reader_idle, reader_needs_writes, writer_ready, writer_idle;
  wire is_write = WRITES != 0 && (READS == 0 || says_write);
  wire proceeds = has_access && reader_ready && (writer_ready || !is_write);
  reg has_written, has_read;

  headrace_fifo #(.BITS(REQUEST_BITS), .DEPTH(8)) requests (
      .clk(clk), .reset(reset),
      .in_valid(has_arrival), .in_ready(unused_has_room), .in_data(arrival),
      .out_valid(has_access), .out_ready(proceeds), .out_data({says_write, offset, data, mask}));

  assign request_ready = !held[3];
  assign idle = !has_arrival && !has_access && reader_idle && writer_idle;

  always @(posedge clk) begin
    arrival <= {request_write, request_offset, request_data, request_mask};
    has_arrival <= !reset && request_valid;
    has_written <= !reset && proceeds && is_write;
    has_read <= !reset && proceeds && !is_write;
    if (reset) held <= 0;
    else held <= held - {3'd0, has_written} + {3'd0, request_valid} - {3'd0, response_take};
  end

  wire [8*BYTES-1:0] word;
  wire unused_has_response_room;
  headrace_fifo #(.BITS(8 * BYTES), .DEPTH(8)) responses (
      .clk(clk), .reset(reset),
      .in_valid(has_read), .in_ready(unused_has_response_room), .in_data(word),
      .out_valid(response_valid), .out_ready(response_take), .out_data(response_data));

  generate
    if (READS == 0) begin : no_reader
      assign {reader_ready, reader_idle, reader_needs_writes} = 3'b110;
      assign {read_valid, read_burst} = 0;
      assign word = 0;
    end else if (LINES == 0 && WRITES == 0) begin : one_word
      assign reader_needs_writes = 0;
      headrace_last_word #(.BYTES(BYTES)) reader (
          .clk(clk), .reset(reset), .base_line(base[63:6]), .invalidate(invalidate),
          .idle(reader_idle), .read_valid(has_access), .read_ready(reader_ready),
          .read_offset(offset), .word(word),
          .burst_valid(read_valid), .burst_taken(read_taken), .burst(read_burst),
          .beat_valid(beat_valid), .beat(read_beat));
    end else begin : lines
      headrace_line_cache #(.BYTES(BYTES), .LINES(LINES), .AHEAD(AHEAD), .WRITES(WRITES)) reader (
          .clk(clk), .reset(reset), .base_line(base[63:6]), .size(size),
          .may_read_ahead(!in_order && !flush), .invalidate(invalidate), .idle(reader_idle),
          .access_valid(has_access), .access_ready(reader_ready), .access_taken(proceeds),
          .access_write(is_write), .access_offset(offset), .access_data(data), .access_mask(mask),
          .word(word), .writes_have_landed(writer_idle), .needs_writes(reader_needs_writes),
          .burst_valid(read_valid), .burst_taken(read_taken), .burst(read_burst),
          .beat_valid(beat_valid), .beat(read_beat));
    end

    if (WRITES == 0) begin : no_writer
      assign {writer_ready, writer_idle} = 2'b11;
      assign {write_valid, write_burst, write_beat} = 0;
    end else begin : writes
      headrace_line_writer #(.BYTES(BYTES)) writer (
          .clk(clk), .reset(reset), .base_line(base[63:6]),
          .flush(flush || reader_needs_writes), .idle(writer_idle),
          .word_valid(proceeds && is_write), .word_ready(writer_ready), .word_offset(offset),
          .word_data(data), .word_mask(mask),
          .burst_valid(write_valid), .burst_taken(write_taken), .burst(write_burst),
          .beat_taken(beat_taken), .beat(write_beat), .acknowledged(acknowledged));
    end
  endgenerate

  // Each of these is needed only with some parameters.
  wire unused = &{base[5:0], size, in_order, invalidate, flush, data, mask, reader_needs_writes,
                  read_taken, beat_valid, read_beat, write_taken, beat_taken, acknowledged};
endmodule
