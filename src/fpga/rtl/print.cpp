#include "fpga/rtl/verilog.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <fmt/format.h>

namespace headrace::fpga::verilog {
namespace {

using Kind = Expr::Kind;

constexpr std::size_t line_limit = 100;
constexpr std::string_view watch_macro = "HEADRACE_WATCH";

/// Those of SystemVerilog too, which is what most tools read.
constexpr llvm::StringLiteral keywords =
    " accept_on alias always always_comb always_ff always_latch and assert assign assume automatic"
    " before begin bind bins binsof bit buf bufif0 bufif1 byte casex casez cell chandle checker"
    " class clocking cmos config constraint context cover covergroup coverpoint cross deassign"
    " defparam design disable dist edge end endcase endchecker endclass endclocking endconfig"
    " endfunction endgenerate endgroup endinterface endmodule endpackage endprimitive endprogram"
    " endproperty endsequence endspecify endtable endtask event eventually expect export extends"
    " final first_match force foreach forever fork forkjoin function generate genvar highz0 highz1"
    " iff ifnone ignore_bins illegal_bins implements implies import incdir include initial inout"
    " input inside instance integer interconnect interface intersect join join_any join_none large"
    " let liblist library localparam logic longint macromodule mailbox matches medium modport"
    " module nand negedge nettype new nexttime nmos nor noshowcancelled not notif0 notif1 null or"
    " output package packed parameter pmos posedge primitive priority process program property"
    " protected pull0 pull1 pulldown pullup pulsestyle_ondetect pulsestyle_onevent pure rand randc"
    " randcase randsequence rcmos real realtime ref reg reject_on release repeat rnmos rpmos rtran"
    " rtranif0 rtranif1 s_always s_eventually s_nexttime s_until s_until_with scalared semaphore"
    " sequence shortint shortreal showcancelled small soft solve specify specparam string strong"
    " strong0 strong1 super supply0 supply1 sync_accept_on sync_reject_on table tagged task this"
    " throughout time timeprecision timeunit tran tranif0 tranif1 tri tri0 tri1 triand trior"
    " trireg type unique unique0 until until_with untyped use uwire var vectored virtual wait"
    " wait_order wand weak weak0 weak1 wildcard wire with within wor xnor xor ";

/// A file's name or a label may hold anything, and a comment must stay one.
std::string printable(std::string text) {
  std::ranges::replace_if(
      text, [](char each) { return !llvm::isPrint(each) || each == '\\'; }, '?');
  return text;
}

std::string range(unsigned width) {
  return width == 1 ? "" : fmt::format("[{}:0] ", width - 1);
}

class Printer {
public:
  explicit Printer(const Module& module) : module_(module) {}

  std::string run() && {
    print_header();
    for (const Declaration& declaration : module_.declarations)
      print(declaration);
    for (const auto& item : module_.items)
      std::visit([this](const auto& each) { print(each); }, item);
    print_unread_bits();
    return std::move(out_) + "endmodule\n\n`default_nettype wire\n";
  }

private:
  void line(unsigned depth, std::string_view code, const std::string& note = "") {
    std::size_t indent = 2 * depth;
    while (indent + code.size() > line_limit) {
      const std::size_t cut = code.rfind(' ', line_limit - indent);
      if (cut == std::string_view::npos || cut == 0)
        break;
      out_.append(indent, ' ').append(code.substr(0, cut)) += '\n';
      code.remove_prefix(cut + 1);
      indent = 2 * depth + 4;
    }
    out_.append(indent, ' ')
        .append(code)
        .append(note.empty() ? "" : "  // at " + printable(note)) += '\n';
  }

  void note_read(const Expr& signal, unsigned low, unsigned width) {
    if (counts_reads_)
      read_bits_.try_emplace(signal.text, signal.width, 0).first->second.setBits(low, low + width);
  }

  std::string operand(const Expr& value) {
    const bool binds_loosely = value.kind == Kind::infix || value.kind == Kind::choice ||
                               (value.kind == Kind::prefix && value.text == "|");
    return binds_loosely ? "(" + text(value) + ")" : text(value);
  }

  std::string slice_text(const Expr& part) {
    const Expr& whole = part.operands[0];
    if (whole.kind == Kind::signal)
      note_read(whole, part.low, part.width);
    const std::string name = whole.kind == Kind::signal ? whole.text : text(whole);
    return part.width == 1 ? fmt::format("{}[{}]", name, part.low)
                           : fmt::format("{}[{}:{}]", name, part.low + part.width - 1, part.low);
  }

  std::string text(const Expr& value) {
    const std::vector<Expr>& operands = value.operands;
    const auto as_operand = [this](const Expr& each) { return operand(each); };
    switch (value.kind) {
    case Kind::signal:
      note_read(value, 0, value.width);
      return value.text;
    case Kind::number:
      return fmt::format("{}'{}{}", value.width, value.width == 1 ? 'b' : 'h', value.text);
    case Kind::element:
      note_read(value, 0, value.width);
      return fmt::format("{}[{}]", value.text, text(operands[0]));
    case Kind::slice:
      return slice_text(value);
    case Kind::concat:
      return "{" + join(llvm::reverse(operands), ", ", as_operand) + "}";
    case Kind::repeat:
      return fmt::format("{{{}{{{}}}}}", value.width, text(operands[0]));
    case Kind::prefix:
      return value.text + (operands[0].kind == Kind::prefix ? "(" + text(operands[0]) + ")"
                                                            : operand(operands[0]));
    case Kind::infix:
      return join(operands, " " + value.text + " ", as_operand);
    case Kind::choice:
      return fmt::format("{} ? {} : {}", operand(operands[0]), operand(operands[1]),
                         text(operands[2]));
    case Kind::as_signed:
      return "$signed(" + text(operands[0]) + ")";
    }
    return "";
  }

  static std::string join(const auto& values, const std::string& separator, const auto& show) {
    std::string joined;
    for (const auto& each : values)
      joined += (joined.empty() ? "" : separator) + show(each);
    return joined;
  }

  /// Of something that is driven, and so not read.
  std::string target(const Expr& value) {
    const Expr& whole = value.kind == Kind::slice ? value.operands[0] : value;
    if (whole.kind == Kind::element)
      text(whole.operands[0]);
    counts_reads_ = false;
    std::string result = text(value);
    counts_reads_ = true;
    return result;
  }

  void print_header() {
    const bool is_keyword = keywords.contains(" " + module_.name + " ");
    out_ += fmt::format("// {}\n\n`default_nettype none\n\nmodule {}{} (\n",
                        printable(module_.summary), is_keyword ? "\\" : "", module_.name);
    const auto print_ports = [&](bool is_watch) {
      for (const auto& [direction, signal, own] : module_.ports)
        if (own == is_watch)
          line(1, fmt::format("{} wire {}{},", direction == Direction::input ? "input " : "output",
                              range(signal.width), signal.text));
    };
    out_ += fmt::format("`ifdef {}\n", watch_macro);
    print_ports(true);
    out_ += "`endif\n";
    // The vendor's name for one port is a word that some C++ compilers reserve.
    line(1, "/* verilator lint_off SYMRSVDWORD */");
    print_ports(false);
    out_.replace(out_.size() - 2, 2, "\n  /* verilator lint_on SYMRSVDWORD */\n);\n");
    for (const Port& port : module_.ports)
      if (port.direction == Direction::input)
        signals_.push_back(&port.signal);
  }

  void print(const Declaration& declaration) {
    const auto& [signal, is_register, words, ram_style, contents] = declaration;
    line(1,
         fmt::format("{}{} {}{}{};",
                     ram_style.empty() ? "" : fmt::format("(* ram_style = \"{}\" *) ", ram_style),
                     is_register ? "reg" : "wire", range(signal.width), signal.text,
                     words == 0 ? "" : fmt::format(" [0:{}]", words - 1)));
    signals_.push_back(&signal);
    if (contents.empty())
      return;
    line(1, "initial begin");
    for (const auto [index, word] : llvm::enumerate(contents))
      line(2, fmt::format("{}[{}] = {};", signal.text, index, text(number(word))));
    line(1, "end");
  }

  void print(const Comment& comment) {
    out_ += fmt::format("\n  // {}\n", printable(comment.text));
  }

  void print(const Assignment& assignment) {
    const std::string left = assignment.declares
                                 ? "wire " + range(assignment.target.width) + assignment.target.text
                                 : "assign " + target(assignment.target);
    if (assignment.declares)
      signals_.push_back(&assignment.target);
    counts_reads_ = !assignment.is_watch;
    out_ += assignment.is_watch ? fmt::format("`ifdef {}\n", watch_macro) : "";
    line(1, fmt::format("{} = {};", left, text(assignment.value)), assignment.note);
    out_ += assignment.is_watch ? "`endif\n" : "";
    counts_reads_ = true;
  }

  void print(const Process& process) {
    if (process.updates.empty())
      return;
    line(1, fmt::format("always @(posedge {}) begin", text(module_.clock)));
    for (llvm::ArrayRef rest = process.updates; !rest.empty();) {
      const Expr& condition = rest.front().condition;
      const llvm::ArrayRef run =
          rest.take_while([&](const auto& each) { return each.condition == condition; });
      const std::string guard = fmt::format("if ({}) ", text(condition));
      if (run.size() > 1)
        line(2, guard + "begin");
      for (const Process::Update& update : run)
        line(run.size() > 1 ? 3 : 2, fmt::format("{}{} <= {};", run.size() > 1 ? "" : guard,
                                                 target(update.target), text(update.value)));
      if (run.size() > 1)
        line(2, "end");
      rest = rest.drop_front(run.size());
    }
    line(1, "end");
  }

  void print(const Instance& instance) {
    const auto bind = [&](const Instance::Binding& each) {
      return fmt::format(".{}({})", each.first, text(each.second));
    };
    const auto bind_parameter = [&](const Instance::Binding& each) {
      return each.second.width != 32
                 ? bind(each)
                 : fmt::format(".{}({})", each.first, std::stoul(each.second.text, nullptr, 16));
    };
    line(1, fmt::format("{} #({}) {} (", instance.module,
                        join(instance.parameters, ", ", bind_parameter), instance.name));
    for (const Instance::Binding& input : instance.inputs)
      line(2, bind(input) + ",");
    for (const auto& [port, signal] : instance.outputs)
      line(2, fmt::format(".{}({}),", port, target(signal)));
    out_.replace(out_.size() - 2, 2, "\n  );\n");
  }

  void print_unread_bits() {
    std::vector<Expr> unread;
    for (const Expr* signal : signals_) {
      const auto found = read_bits_.find(signal->text);
      llvm::APInt rest =
          found == read_bits_.end() ? llvm::APInt::getAllOnes(signal->width) : ~found->second;
      while (!rest.isZero()) {
        const unsigned low = rest.countr_zero();
        const unsigned width = rest.lshr(low).countr_one();
        const bool is_array = llvm::any_of(module_.declarations, [&](const Declaration& each) {
          return &each.signal == signal && each.words != 0;
        });
        unread.push_back(is_array ? Expr{Kind::signal, 1, signal->text + "[0]"}
                                  : slice(*signal, low, width));
        rest.clearBits(low, low + width);
      }
    }
    if (unread.empty())
      return;
    print(Comment{"Bits that nothing needs. Synthesis removes them."});
    line(1, fmt::format("wire unused = |{};", text(concat(std::move(unread)))));
  }

  const Module& module_;
  std::string out_;
  std::vector<const Expr*> signals_;
  llvm::StringMap<llvm::APInt> read_bits_;
  bool counts_reads_ = true;
};

} // namespace

std::string print(const Module& module) {
  return Printer(module).run();
}

} // namespace headrace::fpga::verilog
