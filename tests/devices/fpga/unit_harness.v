// Buffer units of every kind on one memory port, with requests and responses on pipes.
// Each unit has three registers: its buffer's address and size.
module unit_harness (
    input wire ap_clk, ap_rst_n,
    output wire interrupt,
    input wire s_axi_control_awvalid, s_axi_control_wvalid, s_axi_control_bready,
    input wire s_axi_control_arvalid, s_axi_control_rready,
    input wire [15:0] s_axi_control_awaddr, s_axi_control_araddr,
    input wire [31:0] s_axi_control_wdata,
    input wire [3:0] s_axi_control_wstrb,
    output wire s_axi_control_awready, s_axi_control_wready,
    output wire m_axi_gmem_awvalid, m_axi_gmem_wvalid, m_axi_gmem_wlast, m_axi_gmem_bready,
    output wire m_axi_gmem_arvalid, m_axi_gmem_rready,
    input wire m_axi_gmem_awready, m_axi_gmem_wready, m_axi_gmem_bvalid, m_axi_gmem_arready,
    input wire m_axi_gmem_rvalid, m_axi_gmem_rlast,
    output wire [63:0] m_axi_gmem_awaddr, m_axi_gmem_araddr, m_axi_gmem_wstrb,
    output wire [7:0] m_axi_gmem_awlen, m_axi_gmem_arlen,
    output wire [2:0] m_axi_gmem_awsize, m_axi_gmem_arsize,
    output wire [1:0] m_axi_gmem_awburst, m_axi_gmem_arburst,
    input wire [1:0] m_axi_gmem_bresp, m_axi_gmem_rresp,
    output wire [511:0] m_axi_gmem_wdata,
    input wire [511:0] m_axi_gmem_rdata,
    input wire requests_tvalid,
    output wire requests_tready,
    input wire [639:0] requests_tdata,
    output wire responses_tvalid,
    input wire responses_tready,
    output wire [511:0] responses_tdata,
    output wire [31:0] watch_fault, watch_offset, watch_wait
);
  wire clk = ap_clk, reset = !ap_rst_n;
  assign {watch_fault, watch_offset, watch_wait} = 0;

  wire [511:0] data;
  wire [63:0] mask;
  wire [31:0] offset;
  wire [7:0] unit, is_write, is_fence, is_last;
  assign {is_last, is_fence, is_write, unit, offset, mask, data} = requests_tdata;

  wire [96*`UNITS-1:0] words;
  wire [702*`UNITS-1:0] from_units;
  wire [517*`UNITS-1:0] to_units;
  wire [`UNITS-1:0] ready, idle, answers;
  wire [511:0] responses[0:`UNITS-1];
  wire [7:0] answering;
  wire is_answering;

  wire flush = requests_tvalid && is_fence[0];
  wire invalidate = flush && &idle && !is_answering;
  wire asks = requests_tvalid && !flush && ready[unit];
  wire takes = responses_tvalid && responses_tready;
  assign requests_tready = asks || invalidate;
  assign responses_tvalid = is_answering && answers[answering];
  assign responses_tdata = responses[answering];

  headrace_fifo #(.BITS(8), .DEPTH(128)) order (
      .clk(clk), .reset(reset), .in_valid(asks && !is_write[0]), .in_ready(), .in_data(unit),
      .out_valid(is_answering), .out_ready(takes), .out_data(answering));

  localparam [32*`UNITS-1:0] READS = `READS, WRITES = `WRITES, BYTES = `BYTES, LINES = `LINES,
                             AHEAD = `AHEAD;
  genvar i;
  for (i = 0; i < `UNITS; i = i + 1) begin : units
    headrace_buffer_unit #(
        .READS(READS[32*i+:32]), .WRITES(WRITES[32*i+:32]), .BYTES(BYTES[32*i+:32]),
        .LINES(LINES[32*i+:32]), .AHEAD(AHEAD[32*i+:32])
    ) tested (
        .clk(clk), .reset(reset), .base(words[96*i+:64]), .size(words[96*i+64+:32]),
        .in_order(1'b0), .invalidate(invalidate), .flush(flush), .idle(idle[i]),
        .request_valid(asks && unit == i), .request_ready(ready[i]), .request_write(is_write[0]),
        .request_offset(offset), .request_data(data), .request_mask(mask),
        .response_valid(answers[i]), .response_take(takes && answering == i),
        .response_data(responses[i]),
        .to_port(from_units[702*i+:702]), .from_port(to_units[517*i+:517]));
  end

  headrace_memory_port #(.UNITS(`UNITS), .READERS(-1), .WRITERS(-1)) port (
      clk, reset, from_units, to_units,
      m_axi_gmem_awvalid, m_axi_gmem_awready, m_axi_gmem_awaddr, m_axi_gmem_awlen,
      m_axi_gmem_awsize, m_axi_gmem_awburst, m_axi_gmem_wvalid, m_axi_gmem_wready,
      m_axi_gmem_wdata, m_axi_gmem_wstrb, m_axi_gmem_wlast, m_axi_gmem_bvalid, m_axi_gmem_bready,
      m_axi_gmem_bresp, m_axi_gmem_arvalid, m_axi_gmem_arready, m_axi_gmem_araddr,
      m_axi_gmem_arlen, m_axi_gmem_arsize, m_axi_gmem_arburst, m_axi_gmem_rvalid,
      m_axi_gmem_rready, m_axi_gmem_rdata, m_axi_gmem_rlast, m_axi_gmem_rresp);

  headrace_control #(.WORDS(3 * `UNITS)) control (
      .clk(clk), .reset(reset), .interrupt(interrupt), .words(words),
      .done(invalidate && is_last[0]),
      .s_axi_awvalid(s_axi_control_awvalid), .s_axi_awready(s_axi_control_awready),
      .s_axi_awaddr(s_axi_control_awaddr), .s_axi_wvalid(s_axi_control_wvalid),
      .s_axi_wready(s_axi_control_wready), .s_axi_wdata(s_axi_control_wdata),
      .s_axi_wstrb(s_axi_control_wstrb), .s_axi_bready(s_axi_control_bready),
      .s_axi_arvalid(s_axi_control_arvalid), .s_axi_araddr(s_axi_control_araddr),
      .s_axi_rready(s_axi_control_rready));
endmodule
