#include "random/random_kernel.h"

#include "random/expressions.h"

#include <fmt/format.h>

#include <bit>
#include <utility>

namespace headrace::random_kernels {
namespace {

constexpr std::string_view preamble = R"(#pragma OPENCL FP_CONTRACT OFF
typedef struct { uint count; uchar tag; float weight; } Record;
constant uint table[8] = {3, 1, 4, 1, 5, 9, 2, 6};
float limit(float f) { return fabs(f) < 500 ? f : 1.5f; }
float4 limit4(float4 w) { return fabs(w) < 500 ? w : (float4)(1.5f); }
uint mix3(uint a, uint b) { for (uint i = b & 3; i > 0; --i) { if (a & i) return a; a = a * 5 + b; } return ~a; }
kernel void k(global const uint* in, global const float* reals, global const uchar* bytes,
              global const Record* records, global uint* out, global uchar* narrow,
              global ulong* wide, global uint* counters, local uint* scratch, int n, uint m) {
)";

// `own` pointers lead to elements that no other work-item touches.
// clang-format off
const std::vector<std::string> simple_statements{
    "a = $u;", "b += $u;", "c ^= $u;", "a = a * 33 + $u;", "b = $i;", "c = $k;", "h += $u;",
    "q = q * 3 + $u;", "l = $l;", "f = limit($f);", "g = limit(g + $f);", "v = $v;", "v.z += $u;",
    "v.lo = $v.hi;", "w = limit4($w);", "s = records[$i];", "s.count += $u;", "array[$a] = $u;",
    "array[$a] += $u;", "*($c ? &a : &b) += $u;", "*own0 += $u;", "*own1 = $u;", "*own2 ^= $u;",
    "own3[$n % 3] = $u;", "c += *own1;", "narrow[4 * id] = $u;", "wide[id] += $l;",
    "*(global uint4*)own4 = $v;", "c += *own0;", "{ *own0 = a; narrow[4 * id] = b; c += *own0; }",
    "for (int j = $p & 127; j < $b + 50; j += $k) a += in[j];",
    "for (int j = 0; j < $b; ++j) f = limit(f + reals[id + j * 64] * reals[j]);",
    "for (int j = 0; j < n % 40; ++j) b += in[id % 512 * 40 + j] ^ in[j];",
    "{ global const uint* p = in + $i; for (int j = $n; j >= 0 && *p % 5; --j) p += $k; c += *p; }",
    "atomic_add(&counters[$i % 16], $u);", "atomic_inc(counters);",
    "atomic_max(&counters[16 + $n], $u);", "atomic_xor(&counters[24], $u);",
    "{ uint t = $u; b += atomic_xchg(own0, t); }", "if (id == $k) counters[25 + id] = $u;"};
// clang-format on

/// What a statement may do where it stands.
struct Scope {
  int depth = 0;
  /// Whether all work-items of a group get here together, and must go on together.
  bool convergent = false;
  std::vector<std::string> jumps; ///< Such as "break;".

  /// The scope under a condition. If it may diverge, no jump may skip a later barrier.
  [[nodiscard]] Scope under(bool uniform) const {
    return convergent && !uniform ? Scope{depth + 1, false, {}}
                                  : Scope{depth + 1, convergent, jumps};
  }
  [[nodiscard]] Scope with(const std::vector<std::string>& more) const {
    Scope scope = *this;
    scope.jumps.insert(scope.jumps.end(), more.begin(), more.end());
    return scope;
  }
};

class Writer {
public:
  Writer(unsigned seed, const std::set<int>& left_out) : dice_(seed), left_out_(left_out) {}

  RandomKernel write() {
    const bool sees_groups = !dice_.one_in(3);
    kernel_.has_barriers = sees_groups && !dice_.one_in(3);
    may_be_irreducible_ = dice_.one_in(8);
    kernel_.is_aliased = dice_.one_in(6);
    choose_range(sees_groups);
    fill_buffers();

    std::string& text = kernel_.source = preamble;
    text += declare_positions();
    if (sees_groups)
      text += declare_group_positions();
    text += declare_variables();
    // A small kernel gets optimisations, such as tiles of several rows, that a large one does not.
    const int length = dice_.pick<int>({1, 2, 4, 4, 6});
    most_statements_ = 8 * length;
    if (kernel_.has_barriers) {
      text += declare_local_memory();
      text += block({.convergent = true}, length, length + 2);
    }
    if (dice_.one_in(4))
      text += expressions_.expand("  if ($p >= $b + 3) return;\n");
    text += block({.jumps = {"return;"}}, 1, kernel_.has_barriers ? 2 : 2 * length);

    text += "  *own1 ^= a + 3 * b + 5 * c + 7 * h + 11 * q + u0 + 13 * u1 + as_uint(f);\n";
    for (const char* use : {"  *own2 += s.count + as_uint(g);\n", "  *own3 += array[$a];\n",
                            "  wide[id] ^= l;\n", "  *(global uint4*)own4 += v ^ as_uint4(w);\n"})
      if (dice_.between(1, 4) < length)
        text += expressions_.expand(use);
    text += "}\n";
    return std::move(kernel_);
  }

private:
  void choose_range(bool sees_groups) {
    Range& range = kernel_.range;
    range.dimensions = dice_.pick<unsigned>({1, 1, 2, 2, 3});
    const std::vector<std::vector<int>> widths{
        {1, 7, 32, 64, 100, 128}, {3, 8, 16, 20}, {4, 5, 16}};
    Size3 local{1, 1, 1};
    for (unsigned d = 0; d < range.dimensions; ++d) {
      local[d] =
          dice_.pick(d == 0 ? widths[range.dimensions - 1] : std::vector{1, 2, 3, 4, 8 / int(d)});
      range.global[d] = local[d] * dice_.between(1, d == 0 ? 5 : 2);
      range.offset[d] = dice_.one_in(3) ? dice_.between(1, 70) : 0;
      if (dice_.one_in(12))
        range.offset[d] += (std::uint64_t{1} << 32) - 9; // Positions then wrap as they become ints.
    }
    if (sees_groups || dice_.one_in(2))
      range.local = local;
    items_ = range.global[0] * range.global[1] * range.global[2];
    group_ = local[0] * local[1] * local[2];
    kernel_.scratch_bytes = 4 * group_;
    kernel_.n = dice_.between(0, range.global[0] + 2);
    kernel_.m = dice_.between(0, 1 << 30) * 3U;
  }

  /// Every word of `reals` and `records` is a modest float.
  void fill_buffers() {
    for (std::size_t buffer = 0; buffer < buffer_count; ++buffer) {
      kernel_.buffers[buffer].resize(buffer < out ? 4 * input_elements : 10 * padded_items());
      for (std::uint32_t& word : kernel_.buffers[buffer]) {
        word = buffer == reals || buffer == records
                   ? std::bit_cast<std::uint32_t>(dice_.between(-9999, 9999) / 99.0F)
                   : dice_.between(0, 1 << 30) * 7U;
      }
    }
  }

  [[nodiscard]] int padded_items() const { return (items_ + 63) / 64 * 64; }

  std::string declare(const Bounded& variable, const std::string& value) {
    expressions_.integers.push_back(variable);
    return fmt::format("  int {} = {};\n", variable.text, value);
  }

  std::string declare_positions() {
    const Range& range = kernel_.range;
    expressions_.integers = {{"n", kernel_.n, kernel_.n, true}, {"2", 2, 2, true}};
    std::string text;
    std::string id = "0";
    for (unsigned d = range.dimensions; d-- > 0;) {
      const std::string name(1, "xyz"[d]);
      const std::int64_t first = static_cast<int>(range.offset[d]);
      text += declare({name, first, first + static_cast<int>(range.global[d]) - 1},
                      fmt::format("get_global_id({})", d));
      id = fmt::format("({}) * {} + {} - (int)get_global_offset({})", id, range.global[d], name, d);
    }
    return text + declare({"id", 0, items_ - 1}, id);
  }

  std::string declare_group_positions() {
    std::string text = declare({"lx", 0, group_ - 1}, "get_local_id(0)");
    text += declare({"lid", 0, group_ - 1}, "lx + get_local_size(0) * (get_local_id(1) + "
                                            "get_local_size(1) * get_local_id(2))");
    return text + declare({"group", 0, 6, true}, "get_group_id(0) + 2 * get_group_id(1)");
  }

  std::string declare_variables() {
    expressions_.private_elements = dice_.pick<int>({2, 5, 16, 70});
    return fmt::format("  uint u0 = m, u1 = n, a = in[id], b = x, c = 1, array[{0}];\n"
                       "  ushort h = id; uchar q = 9; ulong l = m; float f = reals[id], g = 0;\n"
                       "  uint4 v = (uint4)(a, b, 2, m); float4 w = f; Record s = {{b, 1, 2}};\n"
                       "  for (int i = 0; i < {0}; ++i) array[i] = i + {1};\n"
                       "  global uint *own0 = out + id, *own1 = out + (2 * {2} - 1 - id),\n"
                       "      *own2 = out + 2 * {2} + (id ^ {3}), *own3 = out + 3 * {2} + 3 * id,\n"
                       "      *own4 = out + 6 * {2} + 4 * id;\n",
                       expressions_.private_elements, dice_.one_in(2) ? "a" : "m", padded_items(),
                       dice_.between(0, 63));
  }

  /// Local memory is written only between two barriers, so it may be read anywhere else.
  std::string declare_local_memory() {
    expressions_.more_uints = {"tile[lid]", fmt::format("tile[{} - lid]", group_ - 1),
                               fmt::format("tile[$i % {}]", group_),
                               fmt::format("scratch[min($i, {})]", group_ - 1)};
    return fmt::format("  local uint tile[{}];\n  tile[lid] = a; scratch[lid] = b; {}\n", group_,
                       barrier);
  }

  std::string block(const Scope& scope, int least = 1, int most = 3) {
    std::string text;
    for (int count = dice_.between(least, most); count > 0; --count) {
      const int number = kernel_.statements++;
      const std::string written = statement(scope, number);
      if (!left_out_.contains(number))
        text += indent(scope) + written + "\n";
    }
    return text;
  }

  static std::string indent(const Scope& scope) { return std::string(2 * scope.depth + 2, ' '); }

  std::string braces(const Scope& scope) {
    return "{\n" + block(scope) + indent(scope).substr(2) + "}";
  }

  std::string statement(const Scope& scope, int number) {
    const bool uniform = scope.convergent ? !dice_.one_in(3) : dice_.one_in(4);
    if (scope.convergent && dice_.one_in(3))
      return exchange();
    if (!scope.jumps.empty() && dice_.one_in(scope.depth == 0 ? 20 : 6))
      return expressions_.expand("if ($c) ", scope.convergent) + dice_.pick(scope.jumps);
    if (scope.depth < 3 && kernel_.statements < most_statements_ &&
        dice_.between(0, 4 + scope.depth) < 3)
      return compound(scope.under(uniform), uniform, number);
    // Without barriers it does no harm if these turn out to differ between work-items.
    if ((scope.convergent || !kernel_.has_barriers) && dice_.one_in(8))
      return expressions_.expand(dice_.one_in(2) ? "u0 += $u;" : "u1 = $u;", true);
    return expressions_.expand(dice_.pick(simple_statements));
  }

  std::string compound(const Scope& inner, bool uniform, int number) {
    const auto expand = [&](std::string_view text) {
      return expressions_.expand(text, uniform, 1);
    };
    const std::string label = fmt::format("label{}", number);
    std::string text;
    switch (dice_.between(0, 9)) {
    case 0:
      text = expand("switch ($n) {\n");
      for (const char* head : {"case 0:", "case 2: case 3:", "default:"}) {
        text += indent(inner) + head + ";\n" + block(inner.with({"break;"}), 1, 2);
        text += dice_.one_in(3) ? "" : indent(inner) + "break;\n";
      }
      return text + indent(inner).substr(2) + "}";
    case 1:
      return braces(inner.with({"goto " + label + ";"})) + " " + label + ":;";
    case 2:
    case 3:
    case 4:
    case 5:
      return loop(inner, uniform, number);
    default:
      text = expand("if ($c) ");
      text += braces(inner);
      return dice_.one_in(2) ? text + " else " + braces(inner) : text;
    }
  }

  std::string loop(const Scope& inner, bool uniform, int number) {
    // Each form keeps its counter from 0 to 6. A # stands for the number.
    std::vector<std::pair<std::string, std::string>> forms{
        {"for (int i# = 0; i# < $n; ++i#) ", ""},
        {"for (int i# = $n; i# > 0; i# -= 2) ", ""},
        {"for (int i# = 0; i# < 4; ++i#) ", ""},
        {"{ int i# = 0; while ($c && i#++ < 5) ", " }"},
        {"{ int i# = 0; do ", " while (++i# < 6 && $c); }"}};
    if (may_be_irreducible_ && !inner.convergent) {
      forms = {
          {"{ int i# = 0; if ($c) goto into#; do { a += i#; into#: ", " } while (++i# < 3); }"}};
      kernel_.is_reducible = false;
    }
    auto [head, tail] = dice_.pick(forms);
    for (std::string* part : {&head, &tail}) {
      for (std::size_t at = 0; (at = part->find('#')) != std::string::npos;)
        part->replace(at, 1, std::to_string(number));
      *part = expressions_.expand(*part, uniform, 1);
    }
    expressions_.integers.push_back({fmt::format("i{}", number), 0, 6, inner.convergent});
    const std::string body = braces(inner.with({"break;", "continue;"}));
    expressions_.integers.pop_back();
    return head + body + tail;
  }

  std::string exchange() {
    const std::string last = std::to_string(group_ - 1);
    const std::vector<std::string> writes{
        "tile[lid] = t;",
        "scratch[" + last + " - lid] = t;",
        "if (t & 1) tile[lid] += t;",
        "if (lid == 0) scratch[" + last + "] = t;",
        "atomic_add(&scratch[t % (" + last + " + 1)], t);",
        fmt::format("for (int span = {} / 2; span > 0; span /= 2) {{ "
                    "if (lid < span) tile[lid] += tile[lid + span]; {} }}",
                    group_, barrier)};
    const std::string value = expressions_.expand("$u");
    return fmt::format("{{ uint t = {0}; {1} {2} {1} }}", value, barrier, dice_.pick(writes));
  }

  static constexpr std::string_view barrier = "barrier(CLK_LOCAL_MEM_FENCE);";

  Dice dice_;
  Expressions expressions_{dice_};
  const std::set<int>& left_out_;
  RandomKernel kernel_;
  bool may_be_irreducible_ = false;
  int most_statements_ = 0;
  int items_ = 0;
  int group_ = 0;
};

} // namespace

RandomKernel make_kernel(unsigned seed, const std::set<int>& left_out) {
  return Writer(seed, left_out).write();
}

} // namespace headrace::random_kernels
