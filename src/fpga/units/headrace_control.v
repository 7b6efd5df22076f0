// A kernel's registers on AXI4-Lite, where the Xilinx runtime expects them.
//   0x00  bit 0 start, 1 done (a read clears it), 2 idle, 3 ready (likewise), 7 restart when done
//   0x04  enables the interrupt
//   0x08  enables its causes: bit 0 done, 1 ready
//   0x0C  the causes that occurred; writing a 1 toggles a bit
//   0x10  WORDS words of arguments
module headrace_control #(
    parameter WORDS = 4
) (
    input wire clk,
    input wire reset,
    input wire s_axi_awvalid,
    output wire s_axi_awready,
    input wire [15:0] s_axi_awaddr,
    input wire s_axi_wvalid,
    output reg s_axi_wready,
    input wire [31:0] s_axi_wdata,
    input wire [3:0] s_axi_wstrb,
    output reg s_axi_bvalid,
    input wire s_axi_bready,
    output wire [1:0] s_axi_bresp,
    input wire s_axi_arvalid,
    output wire s_axi_arready,
    input wire [15:0] s_axi_araddr,
    output reg s_axi_rvalid,
    input wire s_axi_rready,
    output reg [31:0] s_axi_rdata,
    output wire [1:0] s_axi_rresp,

    output reg interrupt,
    output reg start,
    input wire done,
    output reg [32*WORDS-1:0] words
);
  reg is_requested, is_running, is_done, restarts, interrupts;
  reg [1:0] enabled_causes, causes;
  reg [13:0] write_index, read_index;
  reg is_reading;

  assign s_axi_awready = !s_axi_wready && !s_axi_bvalid;
  assign s_axi_arready = !is_reading && !s_axi_rvalid;
  assign {s_axi_bresp, s_axi_rresp} = 0;
  wire unused_byte_addresses = &{s_axi_awaddr[1:0], s_axi_araddr[1:0]};

  wire writes = s_axi_wvalid && s_axi_wready;
  wire writes_flags = writes && s_axi_wstrb[0];
  wire [7:0] status = {restarts, 3'd0, is_done, !is_requested, is_done, is_requested};

  always @(posedge clk) begin
    if (s_axi_awready) write_index <= s_axi_awaddr[15:2];
    s_axi_wready <= s_axi_wready ? !s_axi_wvalid : s_axi_awvalid && s_axi_awready;
    s_axi_bvalid <= writes || (s_axi_bvalid && !s_axi_bready);
    if (s_axi_arready) read_index <= s_axi_araddr[15:2];
    is_reading <= s_axi_arvalid && s_axi_arready;
    s_axi_rvalid <= is_reading || (s_axi_rvalid && !s_axi_rready);

    start <= is_requested && !is_running;
    is_running <= is_requested && !done;
    is_done <= done || (is_done && !(is_reading && read_index == 0));
    if (done) is_requested <= restarts;
    if (writes_flags && write_index == 0) begin
      if (s_axi_wdata[0]) is_requested <= 1;
      restarts <= s_axi_wdata[7];
    end

    if (writes_flags && write_index == 1) interrupts <= s_axi_wdata[0];
    if (writes_flags && write_index == 2) enabled_causes <= s_axi_wdata[1:0];
    causes <= (causes ^ (writes_flags && write_index == 3 ? s_axi_wdata[1:0] : 2'd0))
        | (done ? enabled_causes : 2'd0);
    interrupt <= interrupts && causes != 0;

    if (reset) begin
      {s_axi_wready, s_axi_bvalid, is_reading, s_axi_rvalid} <= 0;
      {start, is_requested, is_running, is_done, restarts} <= 0;
      {interrupt, interrupts, enabled_causes, causes} <= 0;
    end
  end

  wire [32*(WORDS+4)-1:0] all = {words, 30'd0, causes, 30'd0, enabled_causes, 31'd0, interrupts,
                                 24'd0, status};
  localparam INDEX_BITS = $clog2(WORDS + 4);
  localparam [31:0] END = WORDS + 4;
  always @(posedge clk)
    if (is_reading)
      s_axi_rdata <= read_index < END[13:0] ? all[{read_index[INDEX_BITS-1:0], 5'd0}+:32] : 0;

  genvar i;
  generate
    for (i = 0; i < WORDS; i = i + 1) begin : arguments
      localparam [31:0] INDEX = i + 4;
      integer b;
      always @(posedge clk)
        if (reset) words[32*i+:32] <= 0;
        else if (writes && write_index == INDEX[13:0])
          for (b = 0; b < 4; b = b + 1)
            if (s_axi_wstrb[b]) words[32*i+8*b+:8] <= s_axi_wdata[8*b+:8];
    end
  endgenerate
endmodule
