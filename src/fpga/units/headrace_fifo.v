// A queue of DEPTH words, at least 2, that passes a word a cycle. Every output is a flip-flop.
module headrace_fifo #(
    parameter BITS = 8,
    parameter DEPTH = 2
) (
    input wire clk,
    input wire reset,
    input wire in_valid,
    output reg in_ready,
    input wire [BITS-1:0] in_data,
    output reg out_valid,
    input wire out_ready,
    output reg [BITS-1:0] out_data
);
  // The oldest word is in out_data, and the others wait behind it.
  localparam [31:0] ROOM = DEPTH - 1;
  localparam INDEX_BITS = $clog2(DEPTH);

  reg [BITS-1:0] waiting[0:(1<<INDEX_BITS)-1];
  reg [INDEX_BITS-1:0] oldest, vacant, count;

  wire pushes = in_valid && in_ready;
  wire advances = !out_valid || out_ready;
  wire leaves = advances && count != 0;
  wire stays = pushes && (count != 0 || !advances);

  always @(posedge clk) begin
    if (in_valid) waiting[vacant] <= in_data;
    if (leaves) out_data <= waiting[oldest];
    else if (advances) out_data <= in_data;

    if (advances) out_valid <= leaves || pushes;
    if (stays) vacant <= vacant + 1'b1;
    if (leaves) oldest <= oldest + 1'b1;
    if (stays != leaves) begin
      count <= stays ? count + 1'b1 : count - 1'b1;
      in_ready <= leaves || count != ROOM[INDEX_BITS-1:0] - 1'b1;
    end
    if (reset) begin
      in_ready <= 1;
      out_valid <= 0;
      oldest <= 0;
      vacant <= 0;
      count <= 0;
    end
  end
endmodule
