// A direct-mapped cache of one buffer's 64-byte lines, which serves an access a cycle on hits.
// A cursor fetches the lines: the one that an access misses and, with AHEAD, those after it.
// A write only updates the cache's copy, and so needs its line as a read does.
module headrace_line_cache #(
    parameter BYTES = 4,
    parameter LINES = 16,
    parameter AHEAD = 1,
    parameter WRITES = 0
) (
    input wire clk,
    input wire reset,
    input wire [57:0] base_line,
    input wire [31:0] size,
    input wire may_read_ahead,
    input wire invalidate,
    output wire idle,

    input wire access_valid,
    output wire access_ready,
    input wire access_taken,
    input wire access_write,
    input wire [31:0] access_offset,
    input wire [8*BYTES-1:0] access_data,
    input wire [BYTES-1:0] access_mask,
    output reg [8*BYTES-1:0] word,  // In the cycle after a read is taken.

    input wire writes_have_landed,  // The memory has all writes that were taken.
    output reg needs_writes,  // A miss is waiting for that.

    output wire burst_valid,
    input wire burst_taken,
    output wire [61:0] burst,
    input wire beat_valid,
    input wire [511:0] beat
);
  // A burst starts when the cursor is no more than LOW lines ahead: 88 cycles at a word a cycle.
  localparam LONGEST = AHEAD == 0 ? 1 : BYTES >= 32 ? 8 : 4;
  localparam [31:0] LOW = AHEAD == 0 ? 0 : (88 * BYTES + 63) / 64 + 1;
  localparam [31:0] HIGH = LOW + LONGEST;
  localparam SLOT_BITS = $clog2(LINES > HIGH ? LINES : HIGH > 2 ? HIGH : 2);
  localparam SLOTS = 1 << SLOT_BITS;
  localparam [31:0] WITHIN_WORD = BYTES - 1;

  // Without reading ahead, higher bits are mixed in, so that a matrix's column fills all slots.
  function [SLOT_BITS-1:0] slot_of(input [2*SLOT_BITS-1:0] low_bits);
    slot_of = low_bits[0+:SLOT_BITS] ^ (AHEAD == 0 ? low_bits[SLOT_BITS+:SLOT_BITS] : 0);
  endfunction

  reg [25:SLOT_BITS] tags[0:SLOTS-1];
  reg [SLOTS-1:0] claimed, awaited;

  wire [25:0] line = access_offset[31:6];
  wire [SLOT_BITS-1:0] slot = slot_of(line[2*SLOT_BITS-1:0]);
  wire has_line = claimed[slot] && tags[slot] == line[25:SLOT_BITS];
  assign access_ready = has_line && !awaited[slot] && !(access_write && beat_valid);

  // The lines that have writes on their way lie in a span, which the cursor must keep out of.
  reg has_span;
  reg [25:0] span_first, span_last;

  reg [25:0] cursor, latest;
  reg missed, is_streaming, is_bursting;
  wire has_burst_room, has_awaited, unused_has_no_burst, unused_has_room;
  wire [SLOT_BITS-1:0] cursor_slot = slot_of(cursor[2*SLOT_BITS-1:0]);
  wire [25:0] lead = cursor - latest;
  wire restarts = missed ? cursor != latest : lead > HIGH[25:0];
  wire is_due = is_bursting ? lead < HIGH[25:0] : lead <= LOW[25:0];
  wire looks = missed ? cursor == latest : is_streaming && is_due && {cursor, 6'd0} < size;
  wire finds = claimed[cursor_slot] && tags[cursor_slot] == cursor[25:SLOT_BITS];
  wire is_stale = has_span && cursor >= span_first && cursor <= span_last;
  wire fetches = looks && !finds && !awaited[cursor_slot] && !is_stale && has_burst_room;

  // The search and the joining of bursts take a cycle each.
  wire has_fetch, is_builder_ready;
  wire [25:0] fetch_line;
  wire [3:0] place = base_line[3:0] + cursor[3:0];
  headrace_fifo #(.BITS(26), .DEPTH(2)) fetches_in_order (
      .clk(clk), .reset(reset),
      .in_valid(fetches), .in_ready(has_burst_room), .in_data(cursor),
      .out_valid(has_fetch), .out_ready(is_builder_ready), .out_data(fetch_line));

  headrace_burst_builder #(.LONGEST(LONGEST)) builder (
      .clk(clk), .reset(reset), .base_line(base_line),
      .line_valid(has_fetch && is_builder_ready), .line_ready(is_builder_ready), .line(fetch_line),
      .close(1'b1), .idle(unused_has_no_burst),
      .burst_valid(burst_valid), .burst_taken(burst_taken), .burst(burst));

  wire [SLOT_BITS-1:0] beat_slot;
  headrace_fifo #(.BITS(SLOT_BITS), .DEPTH(SLOTS)) awaited_in_order (
      .clk(clk), .reset(reset),
      .in_valid(fetches), .in_ready(unused_has_room), .in_data(cursor_slot),
      .out_valid(has_awaited), .out_ready(beat_valid), .out_data(beat_slot));

  assign idle = !is_streaming && !has_awaited;

  localparam [31:0] EDGE = LONGEST - 1;
  localparam [SLOTS-1:0] FIRST_SLOT = 1;
  wire writes = WRITES != 0 && access_taken && access_write;
  wire [SLOTS-1:0] fetched_slots = fetches ? FIRST_SLOT << cursor_slot : 0;
  wire [SLOTS-1:0] filled_slots = beat_valid ? FIRST_SLOT << beat_slot : 0;

  always @(posedge clk) begin
    if (access_valid) latest <= line;
    missed <= access_valid && !has_line && !fetches;
    needs_writes <= missed && is_stale;
    is_streaming <= AHEAD != 0 && may_read_ahead && (is_streaming || access_valid);
    is_bursting <= fetches && (place & EDGE[3:0]) != EDGE[3:0];

    if (restarts) cursor <= latest;
    else if (fetches || (looks && finds)) cursor <= cursor + 26'd1;
    if (fetches) tags[cursor_slot] <= cursor[25:SLOT_BITS];
    claimed <= claimed | fetched_slots;
    awaited <= (awaited | fetched_slots) & ~filled_slots;

    if (writes && (!has_span || line < span_first)) span_first <= line;
    if (writes && (!has_span || line > span_last)) span_last <= line;
    has_span <= writes || (has_span && !writes_have_landed);

    if (reset || invalidate) begin
      claimed <= 0;
      is_streaming <= 0;
    end
    if (reset) begin
      awaited <= 0;
      cursor <= 0;
      latest <= 0;
      missed <= 0;
      has_span <= 0;
    end
  end

  // A memory for each part of a line that is written on its own.
  localparam LANE = WRITES != 0 ? 1 : 64;
  wire [5:0] word_start = access_offset[5:0] & ~WITHIN_WORD[5:0];
  wire [511:0] spread_data = {(64 / BYTES) {access_data}};
  wire [SLOT_BITS-1:0] written_slot = beat_valid || WRITES == 0 ? beat_slot : slot;
  wire [511:0] read_line;
  genvar i;
  generate
    for (i = 0; i < 64; i = i + LANE) begin : lanes
      localparam [31:0] START = i / BYTES * BYTES;
      reg [8*LANE-1:0] copies[0:SLOTS-1];
      assign read_line[8*i+:8*LANE] = copies[slot];
      always @(posedge clk)
        if (beat_valid || (writes && word_start == START[5:0] && access_mask[i%BYTES]))
          copies[written_slot] <=
              beat_valid || WRITES == 0 ? beat[8*i+:8*LANE] : spread_data[8*i+:8*LANE];
    end
  endgenerate

  always @(posedge clk) if (access_valid) word <= read_line[{word_start, 3'd0}+:8*BYTES];
endmodule
