// Shares one AXI4 master among buffer units. All bursts have one id, so the answers come in order,
// and a queue of their owners routes them. A unit asks only for what it has room for.
module headrace_memory_port #(
    parameter UNITS = 2,
    parameter [UNITS-1:0] READERS = 1,
    parameter [UNITS-1:0] WRITERS = 1
) (
    input wire clk,
    input wire reset,
    input wire [702*UNITS-1:0] from_units,
    output wire [517*UNITS-1:0] to_units,

    output reg m_axi_awvalid,
    input wire m_axi_awready,
    output wire [63:0] m_axi_awaddr,
    output wire [7:0] m_axi_awlen,
    output wire [2:0] m_axi_awsize,
    output wire [1:0] m_axi_awburst,
    output reg m_axi_wvalid,
    input wire m_axi_wready,
    output reg [511:0] m_axi_wdata,
    output reg [63:0] m_axi_wstrb,
    output reg m_axi_wlast,
    input wire m_axi_bvalid,
    output wire m_axi_bready,
    input wire [1:0] m_axi_bresp,
    output reg m_axi_arvalid,
    input wire m_axi_arready,
    output wire [63:0] m_axi_araddr,
    output wire [7:0] m_axi_arlen,
    output wire [2:0] m_axi_arsize,
    output wire [1:0] m_axi_arburst,
    input wire m_axi_rvalid,
    output wire m_axi_rready,
    input wire [511:0] m_axi_rdata,
    input wire m_axi_rlast,
    input wire [1:0] m_axi_rresp
);
  wire [UNITS-1:0] wants_read, wants_write, reader, writer, beat_owner, acknowledged_owner;
  wire has_read, has_write;

  // What the owners of the two channels offer.
  reg [61:0] read_burst, write_burst;
  reg [575:0] write_beat;
  integer u;
  always @* begin
    {read_burst, write_burst} = 0;
    write_beat = 0;
    for (u = 0; u < UNITS; u = u + 1) begin
      if (READERS[u] && reader[u]) read_burst = read_burst | from_units[702*u+638+:62];
      if (WRITERS[u] && writer[u]) begin
        write_burst = write_burst | from_units[702*u+576+:62];
        write_beat = write_beat | from_units[702*u+:576];
      end
    end
  end

  // Reads.
  wire has_reader_room, unused_has_reader;
  wire has_read_room = !m_axi_arvalid || m_axi_arready;
  wire reads = has_read && has_read_room && has_reader_room;
  reg [UNITS-1:0] beat_valid;
  reg [511:0] read_beat;
  reg [61:0] read_address, write_address;

  headrace_arbiter #(.USERS(UNITS)) read_arbiter (
      .clk(clk), .reset(reset), .wants(wants_read & READERS), .finishes(reads), .owner(reader),
      .owner_wants(has_read));
  headrace_fifo #(.BITS(UNITS), .DEPTH(128)) readers (
      .clk(clk), .reset(reset), .in_valid(reads), .in_ready(has_reader_room), .in_data(reader),
      .out_valid(unused_has_reader), .out_ready(m_axi_rvalid && m_axi_rlast),
      .out_data(beat_owner));

  // Writes. A burst's address goes with its first beat.
  wire has_writer_room, unused_has_writer;
  wire has_address_room = !m_axi_awvalid || m_axi_awready;
  wire has_beat_room = !m_axi_wvalid || m_axi_wready;
  reg [3:0] beats_sent;
  reg [UNITS-1:0] acknowledged;
  wire is_first = beats_sent == 0;
  wire is_last = beats_sent == write_burst[3:0];
  wire writes = has_write && has_beat_room && (!is_first || (has_address_room && has_writer_room));

  headrace_arbiter #(.USERS(UNITS)) write_arbiter (
      .clk(clk), .reset(reset), .wants(wants_write & WRITERS), .finishes(writes && is_last),
      .owner(writer), .owner_wants(has_write));
  headrace_fifo #(.BITS(UNITS), .DEPTH(128)) writers (
      .clk(clk), .reset(reset),
      .in_valid(writes && is_first), .in_ready(has_writer_room), .in_data(writer),
      .out_valid(unused_has_writer), .out_ready(m_axi_bvalid), .out_data(acknowledged_owner));

  always @(posedge clk) begin
    if (reads) read_address <= read_burst;
    if (writes && is_first) write_address <= write_burst;
    if (writes) {m_axi_wlast, m_axi_wstrb, m_axi_wdata} <= {is_last, write_beat};
    m_axi_arvalid <= !reset && (reads || !has_read_room);
    m_axi_awvalid <= !reset && ((writes && is_first) || !has_address_room);
    m_axi_wvalid <= !reset && (writes || !has_beat_room);

    if (m_axi_rvalid) read_beat <= m_axi_rdata;
    beat_valid <= m_axi_rvalid && !reset ? beat_owner & READERS : 0;
    acknowledged <= m_axi_bvalid && !reset ? acknowledged_owner & WRITERS : 0;
    if (reset) beats_sent <= 0;
    else if (writes) beats_sent <= is_last ? 4'd0 : beats_sent + 4'd1;
  end

  genvar i;
  generate
    for (i = 0; i < UNITS; i = i + 1) begin : units
      assign {wants_read[i], wants_write[i]} = from_units[702*i+700+:2];
      assign to_units[517*i+:517] = {
        reads && reader[i], beat_valid[i], writes && is_last && writer[i], writes && writer[i],
        acknowledged[i], read_beat
      };
    end
  endgenerate

  // Whole lines at rising addresses.
  assign {m_axi_araddr, m_axi_arlen} = {read_address[61:4], 10'd0, read_address[3:0]};
  assign {m_axi_awaddr, m_axi_awlen} = {write_address[61:4], 10'd0, write_address[3:0]};
  assign {m_axi_arsize, m_axi_arburst, m_axi_awsize, m_axi_awburst} = {2{3'd6, 2'd1}};
  assign {m_axi_rready, m_axi_bready} = 2'b11;
  wire unused_responses = &{m_axi_bresp, m_axi_rresp};
endmodule
