#include "cxx/parse.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/Basic/DiagnosticLex.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/Utils.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/Support/VirtualFileSystem.h>

#include <map>

#include <clang/Frontend/FrontendActions.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Lex/PreprocessorOptions.h>
#include "cxx/lowering.h"
#include "cxx_driver/files.h"

namespace stallcheck::cxx {
namespace {

using namespace clang;

constexpr size_t kMaxMissingHeadersNamed = 3;

// Notes every file that Clang reads and every path that it finds absent: a new header there would change the parse.
class RecordingFileSystem : public llvm::vfs::ProxyFileSystem {
 public:
  RecordingFileSystem() : ProxyFileSystem(llvm::vfs::getRealFileSystem()) {}

  llvm::ErrorOr<llvm::vfs::Status> status(const Twine& path) override {
    llvm::ErrorOr<llvm::vfs::Status> status = ProxyFileSystem::status(path);
    if (!status) record(path, "");
    return status;
  }

  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const Twine& path) override {
    const llvm::ErrorOr<llvm::vfs::Status> found = status(path);
    if (!found) return found.getError();
    // A pipe or a device would never end.
    if (!found->isRegularFile()) return std::make_error_code(std::errc::no_such_file_or_directory);
    auto file = ProxyFileSystem::openFileForRead(path);
    // Hashed before Clang reads it, so that an edit in between gives a miss and not a stale hit.
    const auto content = file ? (*file)->getBuffer(path) : file.getError();
    record(path, content ? cxx_driver::digestOf((*content)->getBuffer()) : "");
    return file;
  }

  std::vector<cxx_driver::UnitReport::Input> inputs(const std::string& root) const {
    std::vector<cxx_driver::UnitReport::Input> inputs;
    for (const auto& [path, digest] : digests_) {
      inputs.push_back({cxx_driver::nameUnder(root, path).value_or(path), digest});
    }
    return inputs;
  }

 private:
  void record(const Twine& path, const std::string& digest) {
    llvm::SmallString<256> absolute;
    path.toVector(absolute);
    if (!makeAbsolute(absolute)) digests_.try_emplace(std::string(absolute), digest);
  }

  std::map<std::string, std::string> digests_;
};

// One missing header causes hundreds of errors, so a unit reports its missing headers, or else its first error.
class ErrorLog : public DiagnosticConsumer {
 public:
  void HandleDiagnostic(DiagnosticsEngine::Level level, const Diagnostic& diagnostic) override {  // NOLINT(*-naming)
    if (level < DiagnosticsEngine::Error) return;
    // Older libraries hold templates that GCC accepts and Clang does not. The project's code is none the worse for
    // them.
    const bool isMissingHeader = diagnostic.getID() == diag::err_pp_file_not_found;
    if (!isMissingHeader && diagnostic.getLocation().isValid() &&
        diagnostic.getSourceManager().isInSystemHeader(diagnostic.getLocation()))
      return;
    llvm::SmallString<128> text;
    diagnostic.FormatDiagnostic(text);
    const Error error{diagnostic.getLocation(), std::string(text)};
    if (errors_++ == 0) first_ = error;
    if (isMissingHeader) missingHeaders_.push_back(error);
  }

  [[nodiscard]] const std::string& firstMessage() const { return first_.message; }

  void reportTo(Project& project) const {
    for (const Error& missing : llvm::ArrayRef(missingHeaders_).take_front(kMaxMissingHeadersNamed)) {
      project.addProblem(missing.location, missing.message +
                                               ", so code that needs it was skipped; install it, or give its folder in "
                                               "compile_commands.json or compile_flags.txt");
    }
    if (errors_ == 0 || !missingHeaders_.empty()) return;
    const std::string others = errors_ == 1 ? "" : " (the first of " + std::to_string(errors_) + " errors)";
    project.addProblem(first_.location, first_.message + others + "; the rest of the file was analysed");
  }

 private:
  struct Error {
    SourceLocation location;
    std::string message;
  };

  size_t errors_ = 0;
  Error first_;
  std::vector<Error> missingHeaders_;
};

class SourceWatcher : public PPCallbacks, public CommentHandler {
 public:
  explicit SourceWatcher(Project& project) : project_(project) {}

  // A file without definitions still has a module: it was checked.
  void FileChanged(SourceLocation at, FileChangeReason reason, SrcMgr::CharacteristicKind,  // NOLINT(*-naming)
                   FileID) override {
    if (reason == EnterFile) project_.fileAt(at);
  }

  bool HandleComment(Preprocessor& preprocessor, SourceRange range) override {  // NOLINT(*-naming)
    ProjectFile* file = project_.fileAt(range.getBegin());
    if (file == nullptr) return false;
    const ir::Span span{project_.offsetOf(range.getBegin()), project_.offsetOf(range.getEnd())};
    StringRef text(preprocessor.getSourceManager().getCharacterData(range.getBegin()), span.end - span.begin);
    std::vector<ir::Comment>& comments = file->builder.module().comments;
    const bool isNew = comments.empty() || comments.back().span.begin < span.begin;
    if (isNew && text.contains("stallcheck-ignore")) {
      if (text.starts_with("/*")) text.consume_back("*/");
      comments.push_back({span, text.drop_front(2).str()});
    }
    return false;
  }

 private:
  Project& project_;
};

class Consumer : public ASTConsumer {
 public:
  explicit Consumer(Project& project) : project_(project) {}

  // A library's templates are needed: only they instantiate the project's generic lambdas and templated handlers.
  bool shouldSkipFunctionBody(Decl* function) override {
    return !function->isTemplated() && project_.fileAt(function->getLocation()) == nullptr;
  }

  void HandleTranslationUnit(ASTContext& context) override {  // NOLINT(*-naming)
    Lowering(context, project_).run();
  }

 private:
  Project& project_;
};

// The libraries' headers that many units read, compiled once.
class PrecompileAction : public GeneratePCHAction {
 protected:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance& compiler,
                                                 StringRef file) override {  // NOLINT(*-naming)
    struct KeepsTemplates : ASTConsumer {
      bool shouldSkipFunctionBody(Decl* function) override { return !function->isTemplated(); }
    };
    std::vector<std::unique_ptr<ASTConsumer>> consumers;
    consumers.push_back(GeneratePCHAction::CreateASTConsumer(compiler, file));
    if (consumers.back() == nullptr) return nullptr;
    consumers.push_back(std::make_unique<KeepsTemplates>());
    return std::make_unique<MultiplexConsumer>(std::move(consumers));
  }
};

class Action : public ASTFrontendAction {
 public:
  Action(const std::string& root, const ErrorLog& errors) : root_(root), errors_(errors) {}

  std::optional<std::vector<cxx_driver::UnitReport::File>> files;

 protected:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance& compiler, StringRef) override {  // NOLINT(*-naming)
    project_.emplace(compiler.getSourceManager(), root_);
    auto watcher = std::make_unique<SourceWatcher>(*project_);
    compiler.getPreprocessor().addCommentHandler(watcher.get());
    compiler.getPreprocessor().addPPCallbacks(std::move(watcher));
    return std::make_unique<Consumer>(*project_);
  }

  void EndSourceFileAction() override {  // NOLINT(*-naming)
    errors_.reportTo(*project_);
    files = project_->finish();
  }

 private:
  const std::string& root_;
  const ErrorLog& errors_;
  std::optional<Project> project_;
};

// `output` is where a precompiled header goes. False when Clang could not make sense of the command.
bool execute(const std::vector<std::string>& command, FrontendAction& action, ErrorLog& errors,
             const llvm::IntrusiveRefCntPtr<RecordingFileSystem>& fileSystem, const std::string& output = "") {
  std::vector<const char*> arguments{command.front().c_str(), "-fsyntax-only",       "-Wno-everything",
                                     "-ferror-limit=0",       "-fno-spell-checking", "--no-default-config"};
  for (const std::string& argument : llvm::drop_begin(command)) arguments.push_back(argument.c_str());
  CreateInvocationOptions options;
  options.Diags = CompilerInstance::createDiagnostics(new DiagnosticOptions, &errors, /*ShouldOwnClient=*/false);
  options.RecoverOnError = true;
  std::shared_ptr<CompilerInvocation> invocation = createInvocation(arguments, options);
  if (!invocation) return false;
  invocation->getFrontendOpts().SkipFunctionBodies = true;
  invocation->getFrontendOpts().OutputFile = output;
  invocation->getDiagnosticOpts().ShowCarets = false;
  invocation->getLangOpts().RecoveryAST = true;
  invocation->getLangOpts().RecoveryASTType = true;
  invocation->getLangOpts().PCHInstantiateTemplates = true;
  // It was made a moment ago, with the same flags.
  invocation->getPreprocessorOpts().DisablePCHOrModuleValidation = DisableValidationForModuleKind::PCH;
  // Never freed: the process ends straight after this.
  auto* compiler = new CompilerInstance;
  compiler->setInvocation(std::move(invocation));
  compiler->createDiagnostics(&errors, /*ShouldOwnClient=*/false);
  // After a fatal error, Clang would enter no more headers and instantiate no more templates.
  compiler->getDiagnostics().setFatalsAsError(true);
  compiler->createFileManager(fileSystem);
  compiler->ExecuteAction(action);
  llvm::BuryPointer(compiler);
  return true;
}

}  // namespace

std::optional<cxx_driver::UnitReport> summariseUnit(const std::string& root, const std::vector<std::string>& command) {
  ErrorLog errors;
  const auto fileSystem = llvm::makeIntrusiveRefCnt<RecordingFileSystem>();
  Action action(root, errors);
  if (!execute(command, action, errors, fileSystem) || !action.files) {
    llvm::errs() << errors.firstMessage() << '\n';
    return std::nullopt;
  }
  return cxx_driver::UnitReport{fileSystem->inputs(root), std::move(*action.files)};
}

std::optional<cxx_driver::UnitReport> precompile(const std::string& root, const std::vector<std::string>& command,
                                                 const std::string& output) {
  ErrorLog errors;
  const auto fileSystem = llvm::makeIntrusiveRefCnt<RecordingFileSystem>();
  PrecompileAction action;
  if (!execute(command, action, errors, fileSystem, output) || !errors.firstMessage().empty() ||
      !llvm::sys::fs::exists(output))
    return std::nullopt;
  return cxx_driver::UnitReport{fileSystem->inputs(root), {}};
}

}  // namespace stallcheck::cxx
