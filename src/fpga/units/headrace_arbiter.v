// Grants a channel to its users in turn. One that has no rival keeps it, and loses no cycle.
module headrace_arbiter #(
    parameter USERS = 2
) (
    input wire clk,
    input wire reset,
    input wire [USERS-1:0] wants,
    input wire finishes,  // The owner's transfer ends in this cycle.
    output reg [USERS-1:0] owner,  // One bit is set.
    output wire owner_wants
);
  wire [USERS-1:0] rivals = wants & ~owner;
  wire [USERS-1:0] later_rivals = rivals & -owner;
  wire [USERS-1:0] eligible = later_rivals != 0 ? later_rivals : rivals;

  assign owner_wants = (wants & owner) != 0;

  always @(posedge clk)
    if (reset) owner <= 1;
    else if (rivals != 0 && (finishes || !owner_wants)) owner <= eligible & -eligible;
endmodule
