#pragma once

#include <llvm/ADT/APInt.h>
#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringMap.h>

#include <optional>
#include <string>
#include <variant>
#include <vector>

// A tree for the part of Verilog-2005 that designs need. Every expression has an exact width, and
// the operands of an operator have the same, so no width is left to Verilog's rules.

namespace headrace::fpga::verilog {

struct Expr {
  enum class Kind {
    signal,
    number,
    element,
    slice,
    concat,
    repeat,
    prefix,
    infix,
    choice,
    as_signed
  };

  Kind kind = Kind::number;
  unsigned width = 0;
  std::string text; ///< A name, an operator, or hexadecimal digits.
  std::vector<Expr> operands = {};
  unsigned low = 0; ///< Of a slice.

  bool operator==(const Expr&) const = default;
};

Expr number(const llvm::APInt& value);
Expr number(unsigned width, std::uint64_t value);
/// Of a signal, an element or another slice.
Expr slice(Expr value, unsigned low, unsigned width);
Expr element(const Expr& array, Expr index);
Expr concat(std::vector<Expr> lowest_first);
Expr repeat(Expr bit, unsigned count);
Expr zero_extend(Expr value, unsigned width);
Expr as_signed(Expr value);
Expr invert(Expr value);
/// One bit: whether any of `value` is set.
Expr any_bit(Expr value);
/// As wide as `first`, or one bit if it compares.
Expr infix(Expr first, std::string_view symbol, Expr second);
Expr choice(Expr bit, Expr if_set, Expr if_clear);
/// Of single bits, leaving out constants.
Expr all_of(std::vector<Expr> bits);
Expr any_of(std::vector<Expr> bits);

enum class Direction { input, output };

struct Port {
  Direction direction;
  Expr signal;
  bool is_watch = false; ///< Whether it exists only for a simulator.
};

/// A register, an array of them, or a wire that is driven further down.
struct Declaration {
  Expr signal;
  bool is_register = false;
  std::uint64_t words = 0;
  std::string ram_style = {};
  std::vector<llvm::APInt> contents = {};
};

struct Comment {
  std::string text;
};

struct Assignment {
  Expr target;
  Expr value;
  bool declares = false;
  bool is_watch = false;
  std::string note = {};
};

/// At each rising edge of the clock. Of two updates to one register the later wins.
struct Process {
  struct Update {
    Expr condition;
    Expr target;
    Expr value;
  };

  std::vector<Update> updates;
};

struct Instance {
  using Binding = std::pair<std::string, Expr>;

  std::string module;
  std::string name;
  std::vector<Binding> parameters;
  std::vector<Binding> inputs;
  std::vector<Binding> outputs;
};

class Module {
public:
  explicit Module(std::string_view kernel_name);

  std::string name;
  std::string summary;
  Expr clock;
  std::vector<Port> ports;
  std::vector<Declaration> declarations;
  std::vector<std::variant<Comment, Assignment, Process, Instance>> items;

  /// An unused identifier like `wish`, which may be any text. It ends with a number if it comes
  /// `from_source`, so that it is no keyword.
  std::string fresh_name(std::string_view wish, bool from_source = false);

  Expr port(Direction direction, const std::string& exact_name, unsigned width);
  Expr declare_register(std::string identifier, unsigned width);
  Expr declare_wire(std::string identifier, unsigned width);
  /// Declares a wire with its value.
  Expr define(std::string identifier, Expr value, std::string note = "");
  void assign(Expr target, Expr value);
  void comment(std::string text);

private:
  llvm::StringMap<unsigned> taken_;
};

/// The text of a module. Bits that nothing reads are gathered in one wire that linters know.
std::string print(const Module& module);

} // namespace headrace::fpga::verilog
