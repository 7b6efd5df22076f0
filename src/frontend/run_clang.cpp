#include "frontend/run_clang.h"

#include "frontend/declarations.h"
#include "frontend/place_hints.h"
#include "frontend/xilinx_hints.h"

#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Lex/Pragma.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/SaveAndRestore.h>

namespace headrace::frontend {
namespace {

class ClockWatcher final : public clang::PPCallbacks {
public:
  explicit ClockWatcher(bool& read_clock) : read_clock_(read_clock) {}

  void MacroExpands(const clang::Token& token, const clang::MacroDefinition&, clang::SourceRange,
                    const clang::MacroArgs*) override {
    const llvm::StringRef name = token.getIdentifierInfo()->getName();
    if (name == "__TIME__" || name == "__DATE__" || name == "__TIMESTAMP__")
      read_clock_ = true;
  }

private:
  bool& read_clock_;
};

/// Only an FPGA's dialect makes `pipe` a macro. Elsewhere it is an ordinary name, and what Clang
/// says of a pipe's declaration is no help.
void refuse_pipes(clang::Preprocessor& preprocessor) {
  preprocessor.setTokenWatcher([&preprocessor,
                                pipe = clang::SourceLocation()](const clang::Token& token) mutable {
    const clang::IdentifierInfo* word = token.isAnnotation() ? nullptr : token.getIdentifierInfo();
    clang::DiagnosticsEngine& diagnostics = preprocessor.getDiagnostics();
    if (pipe.isValid() && word && token.isNot(clang::tok::kw___attribute))
      diagnostics.Report(pipe, diagnostics.getCustomDiagID(clang::DiagnosticsEngine::Error, "%0"))
          << no_pipes_message;
    const bool is_undeclared_pipe = word && word->isStr("pipe") && !word->getFETokenInfo();
    pipe = is_undeclared_pipe ? token.getLocation() : clang::SourceLocation();
  });
}

/// For an NVPTX triple, Clang takes whatever `kernel` is written on for a function, and crashes on
/// `kernel void k {}`. So only the code generator sees that triple, and the parser sees SPIR's.
class TripleSwitch final : public clang::MultiplexConsumer {
public:
  TripleSwitch(std::unique_ptr<clang::ASTConsumer> generator, const clang::TargetInfo& target)
      : MultiplexConsumer(std::move(generator)),
        triple_(const_cast<llvm::Triple&>(target.getTriple())) {}

  void Initialize(clang::ASTContext& context) override {
    MultiplexConsumer::Initialize(context);
    std::swap(triple_, other_);
  }

  bool HandleTopLevelDecl(clang::DeclGroupRef declarations) override {
    const llvm::SaveAndRestore real(triple_, other_);
    return MultiplexConsumer::HandleTopLevelDecl(declarations);
  }

  void CompleteTentativeDefinition(clang::VarDecl* variable) override {
    const llvm::SaveAndRestore real(triple_, other_);
    MultiplexConsumer::CompleteTentativeDefinition(variable);
  }

  void HandleTranslationUnit(clang::ASTContext& context) override {
    std::swap(triple_, other_);
    MultiplexConsumer::HandleTranslationUnit(context);
  }

private:
  llvm::Triple& triple_;
  llvm::Triple other_{"spir64-unknown-unknown"};
};

class GenerateModule final : public clang::ASTFrontendAction {
public:
  GenerateModule(llvm::LLVMContext& context, ClangResult& result)
      : context_(context), result_(result) {}

private:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        llvm::StringRef file) override {
    clang::Preprocessor& preprocessor = compiler.getPreprocessor();
    preprocessor.addPPCallbacks(std::make_unique<ClockWatcher>(result_.read_clock));
    refuse_pipes(preprocessor);
    // These crash on purpose, print to the host's terminal, or start another compiler.
    for (const char* pragma : {"__debug", "module"})
      preprocessor.AddPragmaHandler("clang", new clang::EmptyPragmaHandler(pragma));

    auto generator = clang::CreateLLVMCodeGen(compiler, file, context_);
    generator_ = generator.get();
    std::vector<std::unique_ptr<clang::ASTConsumer>> consumers;
    consumers.push_back(make_hint_placer(compiler, result_.hints));
    consumers.push_back(std::make_unique<TripleSwitch>(std::move(generator), compiler.getTarget()));
    return std::make_unique<clang::MultiplexConsumer>(std::move(consumers));
  }

  void EndSourceFileAction() override {
    clang::CompilerInstance& compiler = getCompilerInstance();
    if (!compiler.getDiagnostics().hasErrorOccurred())
      result_.module = generator_->ReleaseModule();
  }

  // Messages can quote the source only until the action ends.
  void ExecuteAction() override {
    ASTFrontendAction::ExecuteAction();
    clang::CompilerInstance& compiler = getCompilerInstance();
    result_.overloads_builtin = overloads_builtin(compiler.getASTContext());
    if (!compiler.getDiagnostics().hasErrorOccurred())
      describe_kernels(compiler.getASTContext(), *generator_);
  }

  llvm::LLVMContext& context_;
  ClangResult& result_;
  clang::CodeGenerator* generator_ = nullptr;
};

bool configure(clang::CompilerInvocation& invocation, const SourceFiles& files,
               std::span<const std::string> arguments, llvm::raw_ostream& log) {
  std::vector<const char*> words;
  for (const auto part : {std::span(files.first_arguments), arguments, {files.last_arguments}})
    for (const std::string& argument : part)
      words.push_back(argument.c_str());
  clang::DiagnosticOptions options;
  clang::DiagnosticsEngine diagnostics(clang::DiagnosticIDs::create(), options,
                                       new clang::TextDiagnosticPrinter(log, options));
  return clang::CompilerInvocation::CreateFromArgs(invocation, words, diagnostics);
}

} // namespace

ClangResult run_clang(llvm::LLVMContext& context, const SourceFiles& files,
                      std::span<const std::string> arguments) {
  register_xilinx_hints();
  ClangResult result;
  llvm::raw_string_ostream log(result.log);
  clang::CompilerInstance compiler;
  if (!configure(compiler.getInvocation(), files, arguments, log))
    return result;
  compiler.setVirtualFileSystem(files.file_system);
  compiler.createDiagnostics(new clang::TextDiagnosticPrinter(log, compiler.getDiagnosticOpts()));

  // To Clang the name "-" means the host's standard input.
  const clang::FrontendInputFile input(files.main_file == "-" ? "./-" : files.main_file,
                                       clang::Language::OpenCL);
  compiler.getFrontendOpts().Inputs = {input};
  // CompilerInstance::ExecuteAction would take the stack for 8 MiB, and print a count of errors.
  GenerateModule action(context, result);
  if (compiler.createTarget() && action.BeginSourceFile(compiler, input)) {
    if (llvm::Error error = action.Execute())
      log << "error: " << llvm::toString(std::move(error)) << '\n';
    action.EndSourceFile();
  }
  return result;
}

} // namespace headrace::frontend
