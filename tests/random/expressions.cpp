#include "random/expressions.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <map>

namespace headrace::random_kernels {
namespace {

using Patterns = std::vector<std::string>;

struct Grammar {
  Patterns uniform_leaves;
  Patterns varying_leaves;
  Patterns operations;
};

// clang-format off
const std::map<char, Grammar> grammars{
    {'u', {{"u0", "u1", "m", "$ku", "0x9E3779B9u", "(uint)$i", "in[$i]"},
           {"a", "b", "c", "a", "b", "(uint)id", "(uint)h", "(uint)q", "s.count", "array[$a]",
            "(uint)bytes[$i]", "(uint)((global const short*)in)[$i]", "records[$i].count",
            "(uint)records[$i].tag", "v.y", "table[$a & 7]",
            // Indices of other types, and ones that wrap.
            "in[(get_global_id(0) - get_global_offset(0)) * 2 + $k]", "in[(uint)$i + $ku]",
            "(in + 128)[(char)($p + 120)]", "in[(ushort)($p + 65530) >> 1]", "(in + $b)[$i]",
            "in[(0xFFFFFFF0u + (uint)id | 0xFFFFFF00u) - 0xFFFFFF00ul]", "in[id ^ 1]",
            // What only the work-items that skip it may not do: inputs lie between guard pages.
            "(id < n ? in[32768 - n + id] : 1)", "(id >= 5 ? in[id - 5] : 1)",
            "(id < n ? in[32769 - 2 * n + 2 * id] : 1)", "in[32767 - id]", "in[max(id - 3, 0)]",
            "(uint)bytes[min(131060 + id, 131071)]", "(q ? a / q : 1)",
            "(n < 0 ? in[-$k] : 1)"},
           {"($u + $u)", "($u - $u)", "($u * $u)", "($u ^ $u)", "($u & $u)", "($u | $u)",
            "($u << $u)", "($u >> $k)", "(uint)((int)$u >> $u)", "($u / ($u | 1))", "($u % $ku)",
            "(uint)((int)$u / (int)(($u & 255) + 1))", "(uint)((int)$u % $k)", "($c ? $u : $u)",
            "min($u, $u)", "(uint)max((int)$u, (int)$u)", "rotate($u, $u)", "mul_hi($u, $u)",
            "popcount($u)", "(uint)(char)$u", "(uint)(ushort)$u", "(uint)($l >> 29)", "(uint)$c",
            "(uint)(int)limit($f)", "as_uint($f)", "$v.w", "$v[$u & 3]", "mix3($u, $u)"}}},
    {'l', {{"(ulong)$u", "(ulong)(int)$u", "0x123456789ABCDEFul"},
           {"l", "((global const ulong*)in)[$i]"},
           {"($l + $l)", "($l * $l)", "($l ^ $l << $u)", "(ulong)((long)$l >> $u)",
            "($l / ($l | 1))", "($c ? $l : $l)", "as_ulong((double)$f * $u)"}}},
    {'f', {{"$k.25f", "-0.3f", "reals[$i]", "(float)($u & 255)"},
           {"f", "g", "s.weight", "w.z", "records[$i].weight"},
           {"($f + $f)", "($f - $f)", "($f * $f)", "fabs($f)", "floor($f)", "(-($f))",
            "($c ? $f : $f)", "(float)((double)$f * 0.1)", "$w.x"}}},
    {'v', {{"((uint4)($u))", "((uint4)($u, $u, 1, $u))", "vload4($i, in)"},
           {"v", "v.wzxy", "((global const uint4*)in)[$i]", "((uint4)(v.hi, v.even))"},
           {"($v + $v)", "($v * $u)", "($v ^ $v >> 3)", "($v < $v ? $v : $v)", "($c ? $v : $v)",
            "convert_uint4(as_uchar4($u))", "as_uint4($w)", "max($v, $v)"}}},
    {'w', {{"((float4)($f))", "((global const float4*)reals)[$i]"},
           {"w", "w.yxwz"},
           {"($w + $w)", "($w * $f)", "convert_float4($v & 255)", "($w > $w ? $w : $w)"}}},
    {'c', {{"($i < $i)", "($u & 1)", "($u % 3 == 0)", "($n < 3)", "($n != 1)", "($u < $u)"},
           {"(x < n)", "($p < $b)", "($p >= $b)", "((uint)$p <= $b)", "($p == $k)", "($p + $k < $b)",
            "($p > 0 && $p < $b)", "(id < $i)", "($f < $f)", "((int)$u >= 0)"},
           {"($c && $c)", "($c || $c)", "(!$c)", "($l > $l)", "($u & 4)", "($i >= $k)"}}},
};
// clang-format on

} // namespace

std::string Expressions::expand(std::string_view pattern, bool uniform, int depth) {
  std::string text;
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    if (pattern[i] == '$')
      text += placeholder(pattern[++i], uniform, depth);
    else
      text += pattern[i];
  }
  return text;
}

std::string Expressions::placeholder(char kind, bool uniform, int depth) {
  uniform = uniform || dice_.one_in(8);
  if (kind == 'k')
    return std::to_string(dice_.between(1, 17));
  if (kind == 'p')
    return bounded(uniform, 0).text;
  if (kind == 'b')
    return index(100, true, 1).text;
  if (kind == 'i' || kind == 'a' || kind == 'n') {
    const int size = kind == 'i' ? input_elements : kind == 'a' ? private_elements : 6;
    return index(size, uniform || dice_.one_in(4), kind == 'i' ? depth + 2 : depth).text;
  }
  const Grammar& grammar = grammars.at(kind);
  const Patterns* choices = &grammar.varying_leaves;
  if (depth > 0 && !dice_.one_in(3))
    choices = &grammar.operations;
  else if (uniform || dice_.one_in(3))
    choices = &grammar.uniform_leaves;
  else if (kind == 'u' && !more_uints.empty() && dice_.one_in(4))
    choices = &more_uints;
  return expand(dice_.pick(*choices), uniform, depth - 1);
}

Bounded Expressions::bounded(bool uniform, int depth) {
  if (depth <= 0 || dice_.one_in(4)) {
    Bounded variable = dice_.pick(integers);
    while (uniform && !variable.is_uniform)
      variable = dice_.pick(integers);
    return variable;
  }
  const auto [a, least, most, unused] = bounded(uniform, depth - 1);
  const int k = dice_.pick<int>({1, 2, 2, 3, 4, 5, 8, 16, 37});
  const bool is_natural = least >= 0;
  switch (dice_.between(0, 14)) {
  case 0:
    return {fmt::format("({} - {})", a, k), least - k, most - k};
  case 1:
    return {fmt::format("({} * {})", a, k), least * k, most * k};
  case 2:
    return {fmt::format("({} - {})", most, a), 0, most - least};
  case 3:
    return {fmt::format("({} / {})", a, k), least / k, most / k};
  case 4:
    return {fmt::format("({} % {})", a, k), is_natural ? 0 : 1 - k, k - 1};
  case 5: {
    const std::int64_t top = std::max<std::int64_t>(most - 2 * k, 0);
    return {fmt::format("clamp({} - {}, 0, {})", a, k, top), 0, top};
  }
  case 6: {
    const std::int64_t top = 2 * std::bit_floor<std::uint64_t>(std::max({most, -least, 64L}));
    return {fmt::format("({} ^ {})", a, k), is_natural ? 0 : -top, top - 1};
  }
  case 7:
    return {fmt::format("(int)(uchar)({} + {})", a, 250 - k), 0, 255};
  case 8:
    return {fmt::format("(int)(char)({} + {})", a, 120 - k), -128, 127};
  case 9: // It wraps at 32 bits, which a 64-bit address must not hide.
    return {fmt::format("(int)((ulong)((uint){} - {}u) % 1021)", a, k), 0, 1020};
  case 10:
    return {fmt::format("({} >> 2)", a), least >> 2, most >> 2};
  case 11:
    return {expand("(int)($u & 63)", uniform, std::min(depth - 3, 0)), 0, 63};
  case 12: {
    const Bounded b = bounded(uniform, depth - 1);
    return {fmt::format("({0} < {2} ? {1} : {0})", a, b.text, k), std::min(least, b.least),
            std::max(most, b.most)};
  }
  default: {
    const Bounded b = bounded(uniform, depth - 1);
    return {fmt::format("({} + {})", a, b.text), least + b.least, most + b.most};
  }
  }
}

Bounded Expressions::index(int size, bool uniform, int depth) {
  // Three products of the largest variable cannot overflow.
  auto [text, least, most, unused] = bounded(uniform, std::min(depth, 3));
  if (least < 0) {
    text = fmt::format("({} + {})", text, -least);
    most -= least;
  }
  if (most >= size)
    text = dice_.one_in(3) ? fmt::format("min({}, {})", text, size - 1)
                           : fmt::format("({} % {})", text, size);
  return {text, 0, std::min<std::int64_t>(most, size - 1), uniform};
}

} // namespace headrace::random_kernels
