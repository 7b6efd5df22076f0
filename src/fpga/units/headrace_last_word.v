// Keeps the one word of a buffer that was read last, for an address that seldom changes.
module headrace_last_word #(
    parameter BYTES = 4
) (
    input wire clk,
    input wire reset,
    input wire [57:0] base_line,
    input wire invalidate,
    output wire idle,

    input wire read_valid,
    output wire read_ready,
    input wire [31:0] read_offset,
    output reg [8*BYTES-1:0] word,

    output reg burst_valid,
    input wire burst_taken,
    output wire [61:0] burst,
    input wire beat_valid,
    input wire [511:0] beat
);
  localparam [31:0] WITHIN_WORD = BYTES - 1;

  reg has_word, is_awaited;
  reg [31:0] offset;
  reg [57:0] line;

  wire [31:0] wanted = read_offset & ~WITHIN_WORD;
  assign read_ready = has_word && offset == wanted;
  wire fetches = read_valid && !read_ready && !is_awaited;

  assign burst = {line, 4'd0};
  assign idle = !is_awaited;

  always @(posedge clk) begin
    if (fetches) begin
      offset <= wanted;
      line <= base_line + {32'd0, wanted[31:6]};
    end
    if (beat_valid) word <= beat[{offset[5:0], 3'd0}+:8*BYTES];
    burst_valid <= !reset && (fetches || (burst_valid && !burst_taken));
    is_awaited <= !reset && (fetches || (is_awaited && !beat_valid));
    has_word <= !reset && !invalidate && (beat_valid || (has_word && !fetches));
  end
endmodule
