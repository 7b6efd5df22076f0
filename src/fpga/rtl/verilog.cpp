#include "fpga/rtl/verilog.h"

#include <llvm/ADT/StringExtras.h>

#include <fmt/format.h>

namespace headrace::fpga::verilog {
namespace {

using Kind = Expr::Kind;

constexpr std::size_t longest_stem = 48;

std::string as_identifier(std::string_view text) {
  std::string identifier;
  for (const char each : text) {
    if (llvm::isASCII(each))
      identifier += llvm::isAlnum(each) ? each : '_';
    else
      identifier += fmt::format("x{:02x}", static_cast<unsigned char>(each));
  }
  return identifier.empty() || llvm::isDigit(identifier[0]) ? "v" + identifier : identifier;
}

template <typename... Operands>
std::vector<Expr> list(Operands... operands) {
  std::vector<Expr> result;
  (result.push_back(std::move(operands)), ...);
  return result;
}

Expr reduce(std::vector<Expr> bits, const char* symbol, bool identity) {
  std::erase(bits, number(1, identity));
  if (bits.empty())
    return number(1, identity);
  if (std::ranges::count(bits, number(1, !identity)) != 0)
    return number(1, !identity);
  return bits.size() == 1 ? bits[0] : Expr{Kind::infix, 1, symbol, std::move(bits)};
}

} // namespace

Expr number(const llvm::APInt& value) {
  return {Kind::number, value.getBitWidth(),
          llvm::toString(value, 16, false, false, /*UpperCase=*/false)};
}

Expr number(unsigned width, std::uint64_t value) {
  return number(llvm::APInt(width, value));
}

Expr slice(Expr value, unsigned low, unsigned width) {
  if (width == value.width)
    return value;
  if (value.kind == Kind::slice)
    return slice(value.operands[0], value.low + low, width);
  if (value.kind == Kind::number)
    return number(llvm::APInt(value.width, value.text, 16).extractBits(width, low));
  return {Kind::slice, width, "", list(std::move(value)), low};
}

Expr element(const Expr& array, Expr index) {
  return {Kind::element, array.width, array.text, list(std::move(index))};
}

Expr concat(std::vector<Expr> lowest_first) {
  if (lowest_first.size() == 1)
    return lowest_first[0];
  unsigned width = 0;
  for (const Expr& part : lowest_first)
    width += part.width;
  return {Kind::concat, width, "", std::move(lowest_first)};
}

Expr repeat(Expr bit, unsigned count) {
  return {Kind::repeat, count, "", list(std::move(bit))};
}

Expr zero_extend(Expr value, unsigned width) {
  const unsigned more = width - value.width;
  return more == 0 ? value : concat(list(std::move(value), number(more, 0)));
}

Expr as_signed(Expr value) {
  const unsigned width = value.width;
  return {Kind::as_signed, width, "", list(std::move(value))};
}

Expr invert(Expr value) {
  if (value.kind == Kind::number)
    return number(~llvm::APInt(value.width, value.text, 16));
  const unsigned width = value.width;
  return {Kind::prefix, width, "~", list(std::move(value))};
}

Expr any_bit(Expr value) {
  return value.width == 1 ? value : Expr{Kind::prefix, 1, "|", list(std::move(value))};
}

Expr infix(Expr first, std::string_view symbol, Expr second) {
  const unsigned width = symbol == "==" || symbol == "<" || symbol == ">" ? 1 : first.width;
  return {Kind::infix, width, std::string(symbol), list(std::move(first), std::move(second))};
}

Expr choice(Expr bit, Expr if_set, Expr if_clear) {
  if (bit.kind == Kind::number || if_set == if_clear)
    return bit == number(1, 0) ? if_clear : if_set;
  const unsigned width = if_set.width;
  return {Kind::choice, width, "", list(std::move(bit), std::move(if_set), std::move(if_clear))};
}

Expr all_of(std::vector<Expr> bits) {
  return reduce(std::move(bits), "&", true);
}

Expr any_of(std::vector<Expr> bits) {
  return reduce(std::move(bits), "|", false);
}

Module::Module(std::string_view kernel_name) : name(as_identifier(kernel_name)) {
  taken_[name] = 0;
}

std::string Module::fresh_name(std::string_view wish, bool from_source) {
  std::string stem = as_identifier(wish.substr(0, longest_stem));
  const auto [entry, is_new] = taken_.try_emplace(stem, 0);
  if (is_new && !from_source)
    return stem;
  for (unsigned& count = entry->second;;)
    if (std::string numbered = fmt::format("{}_{}", stem, ++count);
        taken_.try_emplace(numbered, 0).second)
      return numbered;
}

Expr Module::port(Direction direction, const std::string& exact_name, unsigned width) {
  taken_.try_emplace(exact_name, 0);
  return ports.emplace_back(Port{direction, {Kind::signal, width, exact_name}}).signal;
}

Expr Module::declare_register(std::string identifier, unsigned width) {
  return declarations.emplace_back(Declaration{{Kind::signal, width, std::move(identifier)}, true})
      .signal;
}

Expr Module::declare_wire(std::string identifier, unsigned width) {
  return declarations.emplace_back(Declaration{{Kind::signal, width, std::move(identifier)}})
      .signal;
}

Expr Module::define(std::string identifier, Expr value, std::string note) {
  Expr wire{Kind::signal, value.width, std::move(identifier)};
  items.emplace_back(Assignment{
      .target = wire, .value = std::move(value), .declares = true, .note = std::move(note)});
  return wire;
}

void Module::assign(Expr target, Expr value) {
  items.emplace_back(Assignment{std::move(target), std::move(value)});
}

void Module::comment(std::string text) {
  items.emplace_back(Comment{std::move(text)});
}

} // namespace headrace::fpga::verilog
