#include "cxx/project.h"

#include <clang/Index/USRGeneration.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/xxhash.h>

#include "ir/serialize.h"

namespace stallcheck::cxx {
namespace {

using namespace clang;

// A copy of a known library inside the project is still that library: its models apply, and its code is not linted.
bool isInLibraryNamespace(const Decl* declaration) {
  const NamespaceDecl* outermost = dyn_cast<NamespaceDecl>(declaration);
  for (const DeclContext* scope = declaration->getDeclContext(); scope != nullptr; scope = scope->getParent()) {
    if (const auto* space = dyn_cast<NamespaceDecl>(scope)) outermost = space;
  }
  return outermost != nullptr && isListed(plainName(outermost), "cxx.library-namespaces");
}

// BSD's <sys/tree.h> has the project define `NAME_RB_INSERT` and its kin with a macro.
StringRef treeOperation(const Decl* declaration) {
  const auto* function = dyn_cast<FunctionDecl>(declaration);
  if (function == nullptr || !function->getLocation().isMacroID()) return "";
  const size_t at = plainName(function).find("_RB_");
  return at == StringRef::npos ? "" : plainName(function).substr(at + 1);
}

std::string nameWithoutArguments(const NamedDecl* declaration) {
  if (isa<CXXConversionDecl>(declaration)) return "operator";
  if (isa<CXXConstructorDecl, CXXDestructorDecl>(declaration)) {
    return (isa<CXXDestructorDecl>(declaration) ? "~" : "") +
           plainName(cast<CXXMethodDecl>(declaration)->getParent()).str();
  }
  if (const auto* tag = dyn_cast<TagDecl>(declaration); tag != nullptr && tag->getTypedefNameForAnonDecl() != nullptr) {
    return tag->getTypedefNameForAnonDecl()->getName().str();
  }
  return declaration->getNameAsString();
}

// The file that defines a name decides which of several things with that name it is. For a name that the linker shares
// between units, only `main` needs that.
const Decl* distinguishingDeclaration(const NamedDecl* declaration) {
  if (const auto* field = dyn_cast<FieldDecl>(declaration)) return field;
  const auto* function = dyn_cast<FunctionDecl>(declaration);
  if (function != nullptr && function->isMain()) return function;
  return declaration->isExternallyVisible() ? nullptr : declaration->getCanonicalDecl();
}

Shape shapeOfClass(StringRef name) {
  if (isAmong(name, {"QString", "QByteArray", "QStringView", "beast::string_view", "seastar::sstring"}))
    return Shape::Text;
  if (isAmong(name, {"QList", "QVector", "QQueue", "QStack"})) return Shape::Sequence;
  if (isAmong(name, {"QMap", "QHash", "QSet"})) return Shape::Keyed;
  if (isAmong(name, {"QPointer", "QSharedPointer", "QScopedPointer"})) return Shape::Wrapper;
  if (name.ends_with("iterator") || name.contains("::_Node_iterator")) {
    return name.contains("directory") || name.contains("regex") ? Shape::Other : Shape::Iterator;
  }
  if (!name.consume_front("std::") && !name.consume_front("boost::")) return Shape::Other;
  if (isAmong(name, {"string", "string_view", "string_ref"})) return Shape::Text;
  if (isAmong(name, {"vector", "deque", "list", "forward_list", "array", "span", "initializer_list", "queue", "stack",
                     "priority_queue"})) {
    return Shape::Sequence;
  }
  if (name.ends_with("map") || name.ends_with("set")) return name == "bitset" ? Shape::Other : Shape::Keyed;
  if (isAmong(name, {"shared_ptr", "unique_ptr", "weak_ptr", "intrusive_ptr", "__shared_ptr", "__shared_ptr_access",
                     "optional", "atomic", "__atomic_base", "reference_wrapper"})) {
    return Shape::Wrapper;
  }
  if (isAmong(name, {"function", "move_only_function", "packaged_task", "_Bind", "_Bind_front", "_Mem_fn"})) {
    return Shape::Callable;
  }
  if (name == "pair") return Shape::Pair;
  if (name == "chrono::duration") return Shape::Duration;
  return name.ends_with("stream") ? Shape::Stream : Shape::Other;
}

}  // namespace

Project::Project(const SourceManager& sources, std::string root) : sources_(sources), root_(std::move(root)) {
  if (!root_.ends_with('/')) root_ += '/';
}

ProjectFile* Project::open(FileID id) {
  const OptionalFileEntryRef entry = sources_.getFileEntryRefForID(id);
  if (!entry || sources_.isInSystemHeader(sources_.getLocForStartOfFile(id))) return nullptr;
  llvm::SmallString<256> real;
  if (llvm::sys::fs::real_path(entry->getName(), real)) return nullptr;
  StringRef path = real;
  if (!path.consume_front(root_) || isListed("/" + path.str(), "cxx.library-paths")) return nullptr;

  const auto [slot, isNew] = files_.try_emplace(path.str());
  ProjectFile& file = slot->second;
  if (isNew) {
    file.path = path;
    file.builder.module().language = ir::Language::Cxx;
    file.builder.addFunction(ir::kNone, 0);
    file.topLevel = file.builder.add(ir::Kind::Block, {0, static_cast<uint32_t>(entry->getSize())});
  }
  return &file;
}

ProjectFile* Project::fileAt(SourceLocation location) {
  if (location.isInvalid()) return nullptr;
  const FileID id = sources_.getFileID(sources_.getFileLoc(location));
  const auto [slot, isNew] = filesById_.try_emplace(id);
  if (isNew) slot->second = open(id);
  return slot->second;
}

uint32_t Project::offsetOf(SourceLocation location) const {
  return sources_.getFileOffset(sources_.getFileLoc(location));
}

bool Project::owns(const Decl* declaration) {
  const Decl* first = declaration->getCanonicalDecl();
  // C declares a function implicitly where it is first called, as when its header is missing.
  const bool isUndeclared = first->isImplicit() && isa<FunctionDecl>(first) && !isa<CXXMethodDecl>(first);
  return !isUndeclared && fileAt(first->getLocation()) != nullptr && !isInLibraryNamespace(first) &&
         treeOperation(first).empty();
}

std::string Project::symbolOf(const NamedDecl* declaration, StringRef role) {
  llvm::SmallString<256> identity;
  index::generateUSRForDecl(declaration, identity);
  identity += role;
  if (const Decl* distinguishing = distinguishingDeclaration(declaration)) {
    if (const ProjectFile* file = fileAt(distinguishing->getLocation())) identity += file->path;
  }
  // The members of unnamed structs have nothing else to tell them apart.
  if (const auto* field = dyn_cast<FieldDecl>(declaration)) identity += std::to_string(offsetOf(field->getLocation()));
  return displayName(declaration) + '\x1f' + llvm::utohexstr(llvm::xxh3_64bits(identity), /*LowerCase=*/true);
}

const std::string& Project::libraryName(const NamedDecl* declaration) {
  const auto [slot, isNew] = libraryNames_.try_emplace(declaration);
  std::string& name = slot->second;
  if (!isNew) return name;
  if (const StringRef operation = treeOperation(declaration); !operation.empty()) return name = operation;

  const DeclContext* scope = declaration->getDeclContext();
  while (!scope->isTranslationUnit() && (!isa<NamespaceDecl, RecordDecl>(scope) || scope->isInlineNamespace())) {
    scope = scope->getParent();
  }
  const std::string own = nameWithoutArguments(declaration);
  StringRef last = own;
  last.consume_front("__builtin_");
  if (isa<RecordDecl>(declaration)) last.consume_front("basic_");
  const std::string outer = scope->isTranslationUnit() ? "" : libraryName(cast<NamedDecl>(scope));
  const bool standsAlone = outer.empty() || (outer == "boost" && isAmong(last, {"asio", "beast"}));
  return name = standsAlone ? last.str() : outer + "::" + last.str();
}

StringRef Project::libraryClass(QualType type) {
  const RecordDecl* record = type.isNull() ? nullptr : type.getNonReferenceType()->getAsRecordDecl();
  return record == nullptr || owns(record) ? StringRef() : libraryName(record);
}

Shape Project::shapeOf(QualType type) {
  if (type.isNull()) return Shape::Other;
  type = type.getNonReferenceType();
  if (type->isArithmeticType() || type->isEnumeralType()) return Shape::Number;
  if (type->isArrayType()) return type->getPointeeOrArrayElementType()->isCharType() ? Shape::Text : Shape::Sequence;
  if (type->isPointerType()) return type->getPointeeType()->isCharType() ? Shape::Text : Shape::Other;
  return shapeOfClass(libraryClass(type));
}

void Project::addProblem(SourceLocation location, const std::string& message) {
  const bool isInLibrary = location.isValid() && fileAt(location) == nullptr;
  const StringRef header = isInLibrary ? sources_.getFilename(sources_.getFileLoc(location)) : "";
  while (location.isValid() && fileAt(location) == nullptr) {
    location = sources_.getIncludeLoc(sources_.getFileID(sources_.getFileLoc(location)));
  }
  if (location.isInvalid()) location = sources_.getLocForStartOfFile(sources_.getMainFileID());
  ProjectFile* file = fileAt(location);
  if (file == nullptr) return;
  std::string text = header.empty() ? message : "in " + llvm::sys::path::filename(header).str() + ": " + message;
  // Clang names a lambda's type by its absolute path.
  for (size_t at = 0; root_.size() > 1 && (at = text.find(root_, at)) != std::string::npos;)
    text.erase(at, root_.size());
  file->builder.module().problems.push_back({offsetOf(location), std::move(text)});
}

std::vector<cxx_driver::UnitReport::File> Project::finish() {
  std::vector<cxx_driver::UnitReport::File> finished;
  for (auto& [path, file] : files_) {
    const ir::Builder::Ref root =
        file.builder.add(ir::Kind::Function, file.builder[file.topLevel].span, 0, {file.topLevel});
    finished.push_back({path, ir::serialize(std::move(file.builder).finish(root))});
  }
  return finished;
}

std::string displayName(const NamedDecl* declaration) {
  const auto* owner = dyn_cast<RecordDecl>(declaration->getDeclContext());
  const bool isQualified = owner != nullptr && !isa<FieldDecl>(declaration) && !plainName(owner).empty();
  return (isQualified ? plainName(owner).str() + "::" : "") + nameWithoutArguments(declaration);
}

StringRef plainName(const NamedDecl* declaration) {
  return declaration != nullptr && declaration->getIdentifier() != nullptr ? declaration->getName() : "";
}

const TemplateArgument* templateArgument(QualType type, unsigned index) {
  const auto* instance =
      dyn_cast_or_null<ClassTemplateSpecializationDecl>(type.getNonReferenceType()->getAsCXXRecordDecl());
  return instance != nullptr && index < instance->getTemplateArgs().size() ? &instance->getTemplateArgs()[index]
                                                                           : nullptr;
}

std::optional<uint64_t> fixedLength(QualType type) {
  type = type.getNonReferenceType();
  if (const auto* array = dyn_cast<ConstantArrayType>(type.getCanonicalType())) return array->getZExtSize();
  const TemplateArgument* length = templateArgument(type, 1);
  if (length == nullptr || length->getKind() != TemplateArgument::Integral) return std::nullopt;
  if (plainName(type->getAsCXXRecordDecl()) != "array") return std::nullopt;
  return length->getAsIntegral().getLimitedValue();
}

const Expr* bare(const Expr* expression) {
  for (const Expr* before = nullptr; expression != nullptr && expression != before;) {
    before = expression;
    expression = expression->IgnoreParenCasts()->IgnoreImplicit();
    const auto* copy = dyn_cast<CXXConstructExpr>(expression);
    if (copy != nullptr && copy->getNumArgs() == 1 && copy->getConstructor()->isCopyOrMoveConstructor()) {
      expression = copy->getArg(0);
    }
  }
  return expression;
}

const ValueDecl* declarationOf(const Expr* value) {
  value = bare(value);
  if (const auto* use = dyn_cast<DeclRefExpr>(value)) return use->getDecl();
  const auto* use = dyn_cast<MemberExpr>(value);
  return use != nullptr ? use->getMemberDecl() : nullptr;
}

const Expr* objectOf(const Expr* value) {
  value = bare(value);
  if (const auto* address = dyn_cast<UnaryOperator>(value)) return objectOf(address->getSubExpr());
  if (const auto* arrow = dyn_cast<CXXOperatorCallExpr>(value)) return objectOf(arrow->getArg(0));
  const auto* getter = dyn_cast<CXXMemberCallExpr>(value);
  return getter != nullptr && plainName(getter->getMethodDecl()) == "get"
             ? objectOf(getter->getImplicitObjectArgument())
             : value;
}

QualType typeArgument(const TemplateArgument* argument) {
  return argument != nullptr && argument->getKind() == TemplateArgument::Type ? argument->getAsType() : QualType();
}

}  // namespace stallcheck::cxx
