// Writes words to a buffer in order. Words that follow each other in one line share a beat, and
// lines that follow each other share a burst.
module headrace_line_writer #(
    parameter BYTES = 4
) (
    input wire clk,
    input wire reset,
    input wire [57:0] base_line,
    input wire flush,
    output wire idle,  // The memory has acknowledged every word.

    input wire word_valid,  // Only while word_ready.
    output wire word_ready,
    input wire [31:0] word_offset,
    input wire [8*BYTES-1:0] word_data,
    input wire [BYTES-1:0] word_mask,

    output wire burst_valid,  // All of its beats are ready.
    input wire burst_taken,
    output wire [61:0] burst,
    input wire beat_taken,
    output wire [575:0] beat,  // The mask, then the data.
    input wire acknowledged
);
  localparam LONGEST = 8;
  localparam [31:0] WITHIN_WORD = BYTES - 1;

  // The lines that wait for the bus. Their bursts say when there are any.
  reg [575:0] beats[0:15];
  reg [3:0] oldest_beat, vacant_beat;
  reg [4:0] beat_count;
  assign beat = beats[oldest_beat];

  // The word is registered first, since word_valid may come late in its cycle.
  wire has_word, has_burst_room, has_no_burst;
  wire has_room = !beat_count[4] && has_burst_room;
  wire [31:0] offset;
  wire [8*BYTES-1:0] data;
  wire [BYTES-1:0] mask;
  headrace_fifo #(.BITS(32 + 9 * BYTES), .DEPTH(2)) words (
      .clk(clk), .reset(reset),
      .in_valid(word_valid), .in_ready(word_ready), .in_data({word_offset, word_data, word_mask}),
      .out_valid(has_word), .out_ready(has_room), .out_data({offset, data, mask}));

  reg has_line;
  reg [25:0] line;
  reg [511:0] line_data;
  reg [63:0] line_mask;
  reg [7:0] unacknowledged;

  wire merges = has_word && has_room;
  wire emits = has_line && has_room && (has_word ? offset[31:6] != line : flush);
  wire [63:0] word_place = {64{1'b1}} >> (64 - BYTES) << (offset[5:0] & ~WITHIN_WORD[5:0]);
  wire [63:0] new_bytes = {(64 / BYTES) {mask}} & word_place;

  headrace_burst_builder #(.LONGEST(LONGEST)) builder (
      .clk(clk), .reset(reset), .base_line(base_line),
      .line_valid(emits), .line_ready(has_burst_room), .line(line),
      .close(flush && !has_line), .idle(has_no_burst),
      .burst_valid(burst_valid), .burst_taken(burst_taken), .burst(burst));

  assign idle = !has_word && !has_line && has_no_burst && unacknowledged == 0;

  integer i;
  always @(posedge clk) begin
    if (merges) begin
      for (i = 0; i < 64; i = i + 1) if (new_bytes[i]) line_data[8*i+:8] <= data[8*(i%BYTES)+:8];
      line_mask <= new_bytes | (has_line && !emits ? line_mask : 64'd0);
      line <= offset[31:6];
    end
    if (emits) beats[vacant_beat] <= {line_mask, line_data};
    if (emits) vacant_beat <= vacant_beat + 4'd1;
    if (beat_taken) oldest_beat <= oldest_beat + 4'd1;
    if (emits != beat_taken) beat_count <= emits ? beat_count + 5'd1 : beat_count - 5'd1;
    has_line <= merges || (has_line && !emits);
    unacknowledged <= unacknowledged + {7'd0, burst_taken} - {7'd0, acknowledged};
    if (reset) {has_line, unacknowledged, oldest_beat, vacant_beat, beat_count} <= 0;
  end
endmodule
