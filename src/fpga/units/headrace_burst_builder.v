// Joins neighbouring 64-byte lines of a buffer into bursts. A burst ends at each multiple of
// LONGEST lines in the address space, so none crosses 4 KiB.
module headrace_burst_builder #(
    parameter LONGEST = 4  // 1, 2, 4, 8 or 16
) (
    input wire clk,
    input wire reset,
    input wire [57:0] base_line,
    input wire line_valid,  // Only while line_ready.
    output wire line_ready,
    input wire [25:0] line,
    input wire close,  // Send what there is, unless a line comes in this cycle.
    output wire idle,
    output wire burst_valid,
    input wire burst_taken,
    output wire [61:0] burst  // The first line's number, then the count of lines less one.
);
  localparam [31:0] EDGE = LONGEST - 1;

  reg is_open, is_full;
  reg [25:0] first, follower;
  reg [3:0] further;

  wire [3:0] place = base_line[3:0] + line[3:0];
  wire joins = is_open && !is_full && line == follower;
  wire sends = is_open && (line_valid ? !joins : line_ready && (close || is_full));

  headrace_fifo #(.BITS(62), .DEPTH(LONGEST > 2 ? LONGEST : 2)) bursts (
      .clk(clk), .reset(reset),
      .in_valid(sends), .in_ready(line_ready), .in_data({base_line + {32'd0, first}, further}),
      .out_valid(burst_valid), .out_ready(burst_taken), .out_data(burst));

  assign idle = !is_open && !burst_valid;

  always @(posedge clk) begin
    if (line_valid) begin
      if (!joins) first <= line;
      further <= joins ? further + 4'd1 : 4'd0;
      follower <= line + 26'd1;
      is_full <= (place & EDGE[3:0]) == EDGE[3:0];
    end
    is_open <= !reset && (line_valid || (is_open && !sends));
  end
endmodule
