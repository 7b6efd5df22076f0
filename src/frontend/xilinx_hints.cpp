#include "frontend/xilinx_hints.h"

#include "frontend/hardware_hints.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Sema/ParsedAttr.h>
#include <clang/Sema/Sema.h>
#include <llvm/ADT/StringExtras.h>

#include <fmt/format.h>

#include <mutex>
#include <numeric>

namespace headrace::frontend {
namespace {

using Words = std::optional<std::string>; ///< None once a diagnostic has said why.

constexpr std::int64_t deepest_pipe = 1 << 20;

class Arguments {
public:
  Arguments(clang::Sema& sema, const clang::ParsedAttr& attribute, llvm::StringRef name)
      : sema_(sema), attribute_(attribute), name_(name) {}

  [[nodiscard]] unsigned size() const { return attribute_.getNumArgs(); }

  [[nodiscard]] llvm::StringRef word(unsigned index) const {
    if (index >= size())
      return {};
    if (attribute_.isArgIdent(index))
      return attribute_.getArgAsIdent(index)->getIdentifierInfo()->getName();
    const auto* text = llvm::dyn_cast<clang::StringLiteral>(attribute_.getArgAsExpr(index));
    return text ? text->getString() : "";
  }

  /// Those from `first` on, if there are at most `count`, each a constant in the range.
  [[nodiscard]] std::optional<std::vector<std::int64_t>>
  numbers(unsigned first, unsigned count, std::int64_t least, std::int64_t most) const {
    std::vector<std::int64_t> values;
    for (unsigned index = first; index < size(); ++index) {
      const clang::Expr* given = expression(index);
      clang::Expr::EvalResult result;
      if (!given || given->isValueDependent() || !given->EvaluateAsInt(result, sema_.Context))
        return std::nullopt;
      values.push_back(result.Val.getInt().tryExtValue().value_or(-1));
      if (values.back() < least || values.back() > most || values.size() > count)
        return std::nullopt;
    }
    return values;
  }

  [[nodiscard]] Words refuse(std::string_view form) const {
    sema_.Diag(attribute_.getLoc(),
               sema_.Diags.getCustomDiagID(clang::DiagnosticsEngine::Error, "'%0' takes %1"))
        << name_ << form;
    return std::nullopt;
  }

  [[nodiscard]] Words ignore(std::string_view reason) const {
    warn_ignored(sema_.Diags, attribute_.getLoc(), name_, reason);
    return std::nullopt;
  }

private:
  /// Clang leaves a first argument that is a name unresolved.
  [[nodiscard]] const clang::Expr* expression(unsigned index) const {
    if (!attribute_.isArgIdent(index))
      return attribute_.getArgAsExpr(index);
    const clang::IdentifierLoc& name = *attribute_.getArgAsIdent(index);
    auto* value = llvm::dyn_cast_or_null<clang::ValueDecl>(
        sema_.LookupSingleName(sema_.getCurScope(), name.getIdentifierInfo(), name.getLoc(),
                               clang::Sema::LookupOrdinaryName));
    if (!value)
      return nullptr;
    const auto kind = llvm::isa<clang::VarDecl>(value) ? clang::VK_LValue : clang::VK_PRValue;
    return sema_.BuildDeclRefExpr(value, value->getType(), kind, name.getLoc());
  }

  clang::Sema& sema_;
  const clang::ParsedAttr& attribute_;
  llvm::StringRef name_;
};

Words nothing(const Arguments& arguments) {
  return arguments.size() == 0 ? Words("") : arguments.refuse("no arguments");
}

Words optional_count(const Arguments& arguments, unsigned by_default) {
  const auto numbers = arguments.numbers(0, 1, 1, INT32_MAX);
  if (!numbers)
    return arguments.refuse("a constant of at least 1, or nothing");
  return fmt::format(" {}", numbers->empty() ? by_default : numbers->front());
}

Words trip_counts(const Arguments& arguments) {
  auto trips = arguments.numbers(0, 3, 0, INT64_MAX);
  if (!trips || trips->size() < 2 || (*trips)[0] > (*trips)[1])
    return arguments.refuse("constants: the least trips, the most, and perhaps the usual");
  trips->resize(3, std::midpoint((*trips)[0], (*trips)[1]));
  return fmt::format(" {}", fmt::join(*trips, " "));
}

Words partition(const Arguments& arguments) {
  const std::string kind = arguments.size() == 0 ? "complete" : arguments.word(0).str();
  const bool has_factor = kind == "cyclic" || kind == "block";
  auto numbers = arguments.numbers(1, has_factor ? 2 : 1, 0, INT32_MAX);
  if (numbers && kind == "complete")
    numbers->insert(numbers->begin(), 1);
  if (!numbers || !(has_factor || kind == "complete") || numbers->empty() || numbers->front() == 0)
    return arguments.refuse("(cyclic or block, factor, dimension) or (complete, dimension)");
  numbers->resize(2, 1);
  return fmt::format(" {} {}", kind, fmt::join(*numbers, " "));
}

/// The vendor's manuals spell its arguments in several ways, which all come to a bag of words.
Words dependence(const Arguments& arguments) {
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(arguments.word(0), words, " =,\"");
  const auto has = [&](llvm::StringRef wanted) {
    return llvm::any_of(words, [&](auto word) { return word.equals_insensitive(wanted); });
  };
  const auto value_of = [&](llvm::StringRef key) {
    const auto* found = llvm::find(words, key);
    return words.end() - found > 1 ? found[1] : "";
  };

  if (has("intra") || has("WAR") || has("WAW"))
    return arguments.ignore("only reads of an earlier iteration's writes can be ruled out");
  if (has("class"))
    return arguments.ignore("name a variable instead of a class");
  const std::string variable = has("variable") ? " " + value_of("variable").str() : "";
  if (has("false"))
    return "independent" + variable;
  if (int distance = 1;
      has("true") &&
      (!has("distance") || (llvm::to_integer(value_of("distance"), distance) && distance > 0)))
    return fmt::format("distance {}{}", distance, variable);
  return arguments.refuse(R"(dependent="false", or "true" with a distance of at least 1)");
}

Words pipe_depth(const Arguments& arguments) {
  const auto depth = arguments.numbers(0, 1, 1, deepest_pipe);
  if (!depth || depth->empty())
    return arguments.refuse(fmt::format("a constant from 1 to {}", deepest_pipe));
  return fmt::format(" {}", depth->front());
}

struct Hint {
  const char* attribute;
  llvm::StringLiteral spelling;
  llvm::StringLiteral first_word;
  Words (*read)(const Arguments&);
};

// A spelling is matched by its first word, so the one that has several comes last.
constexpr std::array hints{
    Hint{"xcl_pipeline_loop", "xcl_pipeline_loop", "pipeline",
         [](const Arguments& arguments) { return optional_count(arguments, 1); }},
    Hint{"__headrace_unroll_hint", "opencl_unroll_hint", "unroll",
         [](const Arguments& arguments) { return optional_count(arguments, 0); }},
    Hint{"xcl_pipeline_workitems", "xcl_pipeline_workitems", "pipeline_workitems", nothing},
    Hint{"xcl_dataflow", "xcl_dataflow", "dataflow", nothing},
    Hint{"xcl_loop_tripcount", "xcl_loop_tripcount", "trips", trip_counts},
    Hint{"xcl_array_partition", "xcl_array_partition", "partition", partition},
    Hint{"xcl_reqd_pipe_depth", "xcl_reqd_pipe_depth", "depth", pipe_depth},
    Hint{"xcl_dependence", "xcl_dependence", "", dependence},
};

template <std::size_t index>
class HintAttribute final : public clang::ParsedAttrInfo {
public:
  HintAttribute() {
    OptArgs = 15;
    IsStmt = 1;
    Spellings = spelling_;
  }

  AttrHandling handleDeclAttribute(clang::Sema& sema, clang::Decl* declaration,
                                   const clang::ParsedAttr& attribute) const override {
    if (clang::Attr* annotation = annotate(sema, attribute))
      declaration->addAttr(annotation);
    return AttributeApplied;
  }

  AttrHandling handleStmtAttribute(clang::Sema& sema, clang::Stmt* /*statement*/,
                                   const clang::ParsedAttr& attribute,
                                   clang::Attr*& result) const override {
    result = annotate(sema, attribute);
    return AttributeApplied;
  }

private:
  static constexpr const Hint& hint_ = hints[index];
  static constexpr Spelling spelling_{clang::ParsedAttr::AS_GNU, hint_.attribute};

  static clang::Attr* annotate(clang::Sema& sema, const clang::ParsedAttr& attribute) {
    const Words words = hint_.read({sema, attribute, hint_.spelling});
    if (!words)
      return nullptr;
    return clang::AnnotateAttr::CreateImplicit(sema.Context,
                                               (hint_prefix + hint_.first_word + *words).str(),
                                               nullptr, 0, attribute.getRange());
  }
};

template <std::size_t... index>
void register_each(std::index_sequence<index...> /*indices*/) {
  (..., [] {
    static const clang::ParsedAttrInfoRegistry::Add<HintAttribute<index>> entry(
        hints[index].spelling, "");
  }());
}

} // namespace

void register_xilinx_hints() {
  static std::once_flag once;
  std::call_once(once, [] { register_each(std::make_index_sequence<hints.size()>()); });
}

const clang::AnnotateAttr* as_hint(const clang::Attr* attribute) {
  const auto* annotation = llvm::dyn_cast<clang::AnnotateAttr>(attribute);
  return annotation && annotation->isImplicit() ? annotation : nullptr;
}

llvm::StringRef first_word_of(const clang::AnnotateAttr& hint) {
  return hint.getAnnotation().drop_front(hint_prefix.size()).split(' ').first;
}

llvm::StringRef spelling_of(const clang::AnnotateAttr& hint) {
  return std::ranges::find(hints.begin(), hints.end() - 1, first_word_of(hint), &Hint::first_word)
      ->spelling;
}

void warn_ignored(clang::DiagnosticsEngine& diagnostics, clang::SourceLocation place,
                  llvm::StringRef spelling, llvm::StringRef reason) {
  diagnostics.Report(
      diagnostics.getSourceManager().getFileLoc(place),
      diagnostics.getCustomDiagID(clang::DiagnosticsEngine::Warning, "'%0' is ignored: %1"))
      << spelling << reason;
}

} // namespace headrace::frontend
