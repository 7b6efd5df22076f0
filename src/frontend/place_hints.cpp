#include "frontend/place_hints.h"

#include "frontend/xilinx_hints.h"
#include "runtime/compiler.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/ADT/StringExtras.h>

namespace headrace::frontend {
namespace {

using clang::AnnotateAttr;

constexpr unsigned default_pipe_depth = 16;

unsigned last_number(const AnnotateAttr& hint) {
  unsigned number = 0;
  llvm::to_integer(hint.getAnnotation().rsplit(' ').second, number, 10);
  return number;
}

bool is_one_of(const AnnotateAttr& hint, std::initializer_list<llvm::StringRef> words) {
  return llvm::is_contained(words, first_word_of(hint));
}

bool is_for_kernel(const AnnotateAttr& hint) {
  return is_one_of(hint, {"dataflow", "pipeline_workitems"});
}

bool is_for_loop(const AnnotateAttr& hint) {
  return is_one_of(hint, {"pipeline", "unroll", "trips", "independent", "distance"});
}

bool is_pipe(const clang::Decl& declaration) {
  return llvm::any_of(declaration.specific_attrs<AnnotateAttr>(), [](const AnnotateAttr* mark) {
    return mark->getAnnotation() == "headrace.pipe";
  });
}

unsigned rank(const clang::ASTContext& ast, clang::QualType type) {
  const clang::ArrayType* array = ast.getAsArrayType(type);
  return array ? 1 + rank(ast, array->getElementType()) : 0;
}

bool is_for_fpga(const clang::CompilerInstance& compiler) {
  return llvm::is_contained(compiler.getPreprocessorOpts().Macros,
                            std::pair(std::string(fpga_extension), false));
}

class HintPlacer final : public clang::ASTConsumer {
public:
  HintPlacer(clang::CompilerInstance& compiler, SourceHints& hints)
      : ast_(compiler.getASTContext()), hints_(hints), is_for_fpga_(is_for_fpga(compiler)) {}

  bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
    for (clang::Decl* declaration : group)
      visit(*declaration);
    return true;
  }

  void HandleTagDeclDefinition(clang::TagDecl* tag) override {
    keep_fitting_hints(*tag);
    for (clang::Decl* member : tag->decls())
      keep_fitting_hints(*member);
  }

private:
  void visit(clang::Decl& declaration) {
    keep_fitting_hints(declaration);
    if (is_pipe(declaration))
      record_pipe(declaration);
    auto* function = llvm::dyn_cast<clang::FunctionDecl>(&declaration);
    if (!function)
      return;
    for (clang::ParmVarDecl* parameter : function->parameters())
      keep_fitting_hints(*parameter);
    if (function->doesThisDeclarationHaveABody()) {
      function_ = function;
      visit_children(*function->getBody());
    }
  }

  void keep_fitting_hints(clang::Decl& declaration) {
    if (declaration.hasAttrs())
      llvm::erase_if(declaration.getAttrs(), [&](const clang::Attr* attribute) {
        const AnnotateAttr* hint = as_hint(attribute);
        return hint && !accept(*hint, misfit(*hint, declaration));
      });
  }

  /// Why a hint has no meaning on a declaration; empty if it has one.
  [[nodiscard]] llvm::StringRef misfit(const AnnotateAttr& hint,
                                       const clang::Decl& declaration) const {
    const bool is_function = llvm::isa<clang::FunctionDecl>(declaration);
    if (is_function && is_one_of(hint, {"pipeline"}))
      return "a function is inlined, and pipelined with the loops that call it";
    const auto* variable = llvm::dyn_cast<clang::VarDecl>(&declaration);
    if (const unsigned dimensions = variable ? rank(ast_, variable->getType()) : 0;
        dimensions > 0 && is_one_of(hint, {"partition"}))
      return last_number(hint) > dimensions ? "the array has no such dimension" : "";
    const bool fits =
        is_for_kernel(hint) ? is_function : is_one_of(hint, {"depth"}) && is_pipe(declaration);
    return fits ? "" : where_it_belongs(hint);
  }

  static llvm::StringRef where_it_belongs(const AnnotateAttr& hint) {
    if (is_for_loop(hint))
      return "it belongs in front of a loop";
    if (is_for_kernel(hint))
      return "it belongs on a function or a statement";
    return is_one_of(hint, {"depth"}) ? "it belongs on a pipe" : "it belongs on an array variable";
  }

  /// Warns, unless there is no reason against the hint.
  bool accept(const AnnotateAttr& hint, llvm::StringRef reason) {
    if (!is_for_fpga_ && !is_one_of(hint, {"unroll"}))
      reason = "this device is not an FPGA";
    if (!reason.empty())
      warn_ignored(ast_.getDiagnostics(), hint.getLocation(), spelling_of(hint), reason);
    return reason.empty();
  }

  void record_pipe(const clang::Decl& declaration) {
    const auto* pipe = llvm::dyn_cast<clang::VarDecl>(&declaration);
    if (!pipe || pipe->isLocalVarDecl() || pipe->hasInit() || pipe->getType()->isArrayType() ||
        pipe->getType()->isPointerType()) {
      clang::DiagnosticsEngine& diagnostics = ast_.getDiagnostics();
      diagnostics.Report(declaration.getLocation(),
                         diagnostics.getCustomDiagID(
                             clang::DiagnosticsEngine::Error,
                             "a pipe is declared at program scope, as 'pipe TYPE NAME', and its "
                             "words are numbers, vectors or structs"));
      return;
    }
    unsigned& depth = hints_.pipe_depths[pipe->getName()] = default_pipe_depth;
    for (const clang::Attr* attribute : pipe->attrs())
      if (const AnnotateAttr* hint = as_hint(attribute))
        depth = last_number(*hint);
  }

  void visit_children(clang::Stmt& parent) {
    if (auto* declarations = llvm::dyn_cast<clang::DeclStmt>(&parent))
      for (clang::Decl* declaration : declarations->decls())
        visit(*declaration);
    for (clang::Stmt*& child : parent.children())
      if (child)
        visit_statement(child);
  }

  /// To Clang a hint beside a label belongs to the label, and only the innermost attributes of a
  /// loop reach its IR. So all that stands in front of a statement is gathered first.
  void visit_statement(clang::Stmt*& whole) {
    llvm::SmallVector<const clang::Attr*> attributes;
    std::vector<std::string> properties;
    clang::LabelStmt* label = nullptr;
    clang::Stmt* statement = whole;
    for (;;) {
      if (auto* labelled = llvm::dyn_cast<clang::LabelStmt>(statement)) {
        label = labelled;
        llvm::copy_if(label->getDecl()->attrs(), std::back_inserter(attributes), as_hint);
        statement = label->getSubStmt();
      } else if (auto* attributed = llvm::dyn_cast<clang::AttributedStmt>(statement)) {
        llvm::append_range(attributes, attributed->getAttrs());
        statement = attributed->getSubStmt();
      } else {
        break;
      }
    }
    visit_children(*statement);

    const bool is_loop = llvm::isa<clang::ForStmt, clang::WhileStmt, clang::DoStmt>(statement);
    if (is_loop && label && is_for_fpga_)
      properties.push_back(std::string("headrace.name ") + label->getName());
    llvm::SmallVector<const clang::Attr*> kept;
    for (const clang::Attr* attribute : attributes) {
      const AnnotateAttr* hint = as_hint(attribute);
      if (!hint) {
        if (!is_loop_mark(*attribute))
          kept.push_back(attribute);
      } else if (is_for_kernel(*hint)) {
        if (accept(*hint, ""))
          function_->addAttr(hint->clone(ast_));
      } else if (accept(*hint, is_loop && is_for_loop(*hint) ? "" : where_it_belongs(*hint))) {
        if (is_one_of(*hint, {"unroll"}))
          kept.push_back(clang::OpenCLUnrollHintAttr::CreateImplicit(ast_, last_number(*hint)));
        else
          properties.push_back(hint->getAnnotation().str());
      }
    }
    if (!is_loop || (attributes.empty() && properties.empty()))
      return;

    if (!properties.empty())
      kept.push_back(mark_loop(std::move(properties)));
    if (!kept.empty())
      statement = clang::AttributedStmt::Create(ast_, statement->getBeginLoc(), kept, statement);
    if (label)
      label->setSubStmt(statement);
    else
      whole = statement;
  }

  /// A pragma of Clang's can ask for the same, and nothing here would heed it.
  bool is_loop_mark(const clang::Attr& attribute) {
    const auto* pragma = llvm::dyn_cast<clang::LoopHintAttr>(&attribute);
    const auto option = pragma ? pragma->getOption() : clang::LoopHintAttr::Unroll;
    if (option != clang::LoopHintAttr::PipelineInitiationInterval &&
        option != clang::LoopHintAttr::PipelineDisabled)
      return false;
    warn_ignored(ast_.getDiagnostics(), attribute.getLocation(),
                 clang::LoopHintAttr::getOptionName(option), "use 'xcl_pipeline_loop'");
    return true;
  }

  const clang::Attr* mark_loop(std::vector<std::string> properties) {
    hints_.loops.push_back(std::move(properties));
    auto* number =
        clang::IntegerLiteral::Create(ast_, llvm::APInt(32, hints_.loops.size()), ast_.IntTy, {});
    return clang::LoopHintAttr::CreateImplicit(ast_,
                                               clang::LoopHintAttr::PipelineInitiationInterval,
                                               clang::LoopHintAttr::Numeric, number);
  }

  clang::ASTContext& ast_;
  SourceHints& hints_;
  bool is_for_fpga_;
  clang::FunctionDecl* function_ = nullptr; ///< The one whose body is being visited.
};

} // namespace

std::unique_ptr<clang::ASTConsumer> make_hint_placer(clang::CompilerInstance& compiler,
                                                     SourceHints& hints) {
  return std::make_unique<HintPlacer>(compiler, hints);
}

} // namespace headrace::frontend
