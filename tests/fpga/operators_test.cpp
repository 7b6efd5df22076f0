#include "fpga/operators/operators.h"

#include <llvm/AsmParser/Parser.h>
#include <llvm/ExecutionEngine/Orc/LLJIT.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/TargetSelect.h>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <random>

// Each operation runs twice on this processor: as it is, and expanded to integer code.

namespace headrace::fpga {
namespace {

using Word = std::uint64_t;
constexpr int random_trials = 1'000'000;

struct Type {
  std::string_view name;
  unsigned bits;
  unsigned fraction_bits = 0; ///< 0 for an integer.

  [[nodiscard]] Word mask() const { return ~Word{0} >> (64 - bits); }
  [[nodiscard]] Word sign() const { return Word{1} << (bits - 1); }
  [[nodiscard]] Word fraction_mask() const { return (Word{1} << fraction_bits) - 1; }
  [[nodiscard]] Word infinity() const { return sign() - 1 - fraction_mask(); }
  [[nodiscard]] bool is_nan(Word word) const {
    return fraction_bits != 0 && (word & ~sign()) > infinity();
  }
};

constexpr Type f16{"half", 16, 10};
constexpr Type f32{"float", 32, 23};
constexpr Type f64{"double", 64, 52};
constexpr Type i1{"i1", 1};
constexpr Type i8{"i8", 8};
constexpr Type i32{"i32", 32};
constexpr Type i64{"i64", 64};

std::vector<Word> edge_cases(const Type& type) {
  std::vector<Word> words;
  if (type.fraction_bits == 0) {
    for (unsigned bit = 0; bit < type.bits; bit += bit < 8 || bit + 8 > type.bits ? 1 : 4)
      for (const Word word : {(Word{1} << bit) - 1, Word{1} << bit, (Word{1} << bit) + 1})
        words.insert(words.end(), {word & type.mask(), -word & type.mask()});
    return words;
  }
  const Word most = type.infinity() >> type.fraction_bits;
  const Word one = most / 2;
  const Word all = type.fraction_mask();
  for (const Word exponent :
       {Word{0}, Word{1}, Word{2}, one - 1, one, one + 1, one + type.fraction_bits, most - 1, most})
    for (const Word fraction : {Word{0}, Word{1}, all / 2 + 1, all})
      for (const Word sign : {Word{0}, type.sign()})
        words.push_back(sign | exponent << type.fraction_bits | fraction);
  return words;
}

/// Uniform bits would hardly ever cancel, tie or be subnormal.
Word random_word(const Type& type, std::mt19937_64& random, Word neighbour) {
  const Word shape = random();
  Word word = random();
  if ((shape & 3) == 0)
    word >>= random() % 64;
  if ((shape & 12) == 0)
    word <<= random() % type.bits;
  if ((shape & 48) == 0)
    word = ~word;
  if (type.fraction_bits == 0)
    return word & type.mask();

  const Word most = type.infinity() >> type.fraction_bits;
  const Word spread = random() % 140 - 70;
  const Word exponents[] = {random(),
                            (neighbour >> type.fraction_bits) + spread,
                            (neighbour >> type.fraction_bits) + spread % 3,
                            most / 2 + spread,
                            most / 4 + spread,
                            spread % 2,
                            spread};
  const Word exponent = exponents[(shape >> 8) % std::size(exponents)] & most;
  if ((shape >> 16) % 8 == 0)
    word = neighbour + spread % 4;
  return (random() & type.sign()) | exponent << type.fraction_bits | (word & type.fraction_mask());
}

class Operation {
public:
  /// `code` computes %r from %a, %b and %c.
  Operation(Type result, std::vector<Type> operands, std::string code)
      : result_(result), operands_(std::move(operands)), code_(std::move(code)) {
    llvm::InitializeNativeTarget();
    llvm::InitializeNativeTargetAsmPrinter();
    jit_ = llvm::cantFail(llvm::orc::LLJITBuilder().create());
    auto context = std::make_unique<llvm::LLVMContext>();
    llvm::SMDiagnostic error;
    auto module = llvm::parseAssemblyString(define("native") + define("expanded"), error, *context);
    if (!module)
      throw std::logic_error(error.getMessage().str() + " in " + code_);

    llvm::Function& function = *module->getFunction("expanded");
    expand_operators(function);
    EXPECT_FALSE(llvm::verifyFunction(function, &llvm::errs()));
    for (const llvm::Instruction& instruction : llvm::instructions(function))
      EXPECT_TRUE(is_plain(instruction)) << instruction.getOpcodeName() << " is left of " << code_;

    llvm::cantFail(jit_->addIRModule({std::move(module), std::move(context)}));
    native_ = llvm::cantFail(jit_->lookup("native")).toPtr<Function>();
    expanded_ = llvm::cantFail(jit_->lookup("expanded")).toPtr<Function>();
  }

  void check(int trials = random_trials) const {
    std::array<std::vector<Word>, 3> edges{{{0}, {0}, {0}}};
    std::ranges::transform(operands_, edges.begin(), edge_cases);
    for (const Word a : edges[0])
      for (const Word b : edges[1])
        for (const Word c : edges[2])
          if (!agrees({a, b, c}))
            return;

    std::mt19937_64 random(1); // NOLINT(bugprone-random-generator-seed): runs must repeat.
    for (int trial = 0; trial < trials; ++trial) {
      std::array<Word, 3> words{};
      // A third operand lies near what the first two give, so that a fused sum cancels.
      for (std::size_t i = 0; i < operands_.size(); ++i)
        words[i] = random_word(operands_[i], random, i == 2 ? run(native_, words) : words[0]);
      if (!agrees(words))
        return;
    }
  }

private:
  using Function = void(const Word*, const Word*, const Word*, Word*);

  static bool is_plain(const llvm::Instruction& instruction) {
    const auto is_float = [](const llvm::Value* v) { return v->getType()->isFloatingPointTy(); };
    return llvm::isa<llvm::LoadInst, llvm::StoreInst, llvm::BitCastInst, llvm::SelectInst>(
               instruction) ||
           (!instruction.isIntDivRem() && !is_float(&instruction) &&
            llvm::none_of(instruction.operand_values(), is_float));
  }

  [[nodiscard]] std::string define(std::string_view name) const {
    std::string text =
        fmt::format("define void @{}(ptr %pa, ptr %pb, ptr %pc, ptr %pr) {{\n", name);
    for (std::size_t i = 0; i < operands_.size(); ++i)
      text += fmt::format("%{0} = load {1}, ptr %p{0}\n", "abc"[i], operands_[i].name);
    return text + fmt::format("{}\nstore {} %r, ptr %pr\nret void\n}}\n", code_, result_.name);
  }

  Word run(Function* function, const std::array<Word, 3>& words) const {
    Word result = 0;
    function(words.data(), &words[1], &words[2], &result);
    return result & result_.mask();
  }

  [[nodiscard]] bool agrees(const std::array<Word, 3>& words) const {
    const Word wanted = run(native_, words);
    const Word got = run(expanded_, words);
    if (got == wanted || (result_.is_nan(got) && result_.is_nan(wanted)))
      return true;
    ADD_FAILURE() << fmt::format("{}\nof {:x} gives {:x}, not {:x}", code_, fmt::join(words, " "),
                                 got, wanted);
    return false;
  }

  Type result_;
  std::vector<Type> operands_;
  std::string code_;
  std::unique_ptr<llvm::orc::LLJIT> jit_;
  Function* native_ = nullptr;
  Function* expanded_ = nullptr;
};

void check_call(Type type, std::string_view intrinsic, std::size_t operands) {
  std::vector<std::string> arguments(operands);
  for (std::size_t i = 0; i < operands; ++i)
    arguments[i] = fmt::format("{} %{}", type.name, "abc"[i]);
  Operation(
      type, std::vector(operands, type),
      fmt::format("%r = call {} @llvm.{}({})", type.name, intrinsic, fmt::join(arguments, ", ")))
      .check();
}

void check_cast(std::string_view cast, Type from, Type to) {
  Operation(to, {from}, fmt::format("%r = {} {} %a to {}", cast, from.name, to.name)).check();
}

TEST(Operators, FloatArithmeticIsExact) {
  for (const Type type : {f32, f64}) {
    for (const char* name : {"fadd", "fsub", "fmul", "fdiv"})
      Operation(type, {type, type}, fmt::format("%r = {} {} %a, %b", name, type.name)).check();
    Operation(type, {type}, fmt::format("%r = fneg {} %a", type.name)).check();
    Operation(type, {type, i32},
              fmt::format("%r = call {0} @llvm.ldexp({0} %a, i32 %b)", type.name))
        .check();
    check_call(type, "sqrt", 1);
    check_call(type, "fma", 3);
  }
}

TEST(Operators, ConstantOperandsPruneACircuitWithoutChangingIt) {
  for (const char* name : {"fadd", "fmul", "fdiv"})
    for (const char* constant : {"0.0", "-0.0", "3.0", "0x36A0000000000000", "0x7FF0000000000000"})
      Operation(f32, {f32}, fmt::format("%r = {} float %a, {}", name, constant)).check(10'000);
}

TEST(Operators, FloatFunctionsAreExact) {
  for (const Type type : {f32, f64}) {
    for (const char* name : {"fabs", "floor", "ceil", "trunc", "round", "rint"})
      check_call(type, name, 1);
    for (const char* name : {"copysign", "minimumnum", "maximumnum"})
      check_call(type, name, 2);
  }
}

TEST(Operators, FloatTestsAreExact) {
  for (const Type type : {f32, f64}) {
    for (const char* predicate : {"oeq", "olt", "oge", "one", "ord", "ueq", "ugt", "ule"})
      Operation(i1, {type, type}, fmt::format("%r = fcmp {} {} %a, %b", predicate, type.name))
          .check();
    for (unsigned bit = 0; bit < 10; ++bit)
      Operation(i1, {type},
                fmt::format("%r = call i1 @llvm.is.fpclass({} %a, i32 {})", type.name, 1 << bit))
          .check(10'000);
  }
}

TEST(Operators, ConversionsAreExact) {
  for (const auto& [narrow, wide] : {std::pair(f32, f64), {f16, f32}, {f16, f64}}) {
    check_cast("fpext", narrow, wide);
    check_cast("fptrunc", wide, narrow);
  }
  for (const Type real : {f32, f64}) {
    for (const Type integer : {i1, i8, i32, i64}) {
      for (const char sign : {'s', 'u'}) {
        check_cast(fmt::format("{}itofp", sign), integer, real);
        Operation(
            integer, {real},
            fmt::format("%r = call {} @llvm.fpto{}i.sat({} %a)", integer.name, sign, real.name))
            .check();
      }
    }
  }
}

TEST(Operators, IntegerDivisionIsExact) {
  for (const Type type : {i8, i32, i64}) {
    for (const char* name : {"udiv", "urem", "sdiv", "srem"}) {
      // The processor traps on a divisor of 0, and can on one of -1.
      Operation(type, {type, type},
                fmt::format("%n = add {0} %b, 1\n%traps = icmp ult {0} %n, 2\n"
                            "%d = select i1 %traps, {0} 1, {0} %b\n%r = {1} {0} %a, %d",
                            type.name, name))
          .check(random_trials / 10);
      for (const int divisor : {1, 2, 3, 7, 10, 127, -3, -128})
        Operation(type, {type}, fmt::format("%r = {} {} %a, {}", name, type.name, divisor))
            .check(10'000);
    }
  }
  for (const char* divisor : {"%d", "1000"})
    Operation(i32, {i8, i8},
              fmt::format("%x = sext i8 %a to i32\n%y = zext i8 %b to i32\n%d = or i32 %y, 1\n"
                          "%r = sdiv i32 %x, {}",
                          divisor))
        .check(10'000);
}

} // namespace
} // namespace headrace::fpga
