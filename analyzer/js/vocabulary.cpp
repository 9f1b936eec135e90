#include "js/vocabulary.h"

#include <array>
#include <utility>

namespace stallcheck::js {
namespace {

using ir::Op;
template <typename Value>
using Row = std::pair<Value, std::string_view>;  // and the names that have it, between spaces

constexpr auto kNodes = std::to_array<Row<Syntax>>({
    {Syntax::Program, "program"},
    {Syntax::Block, "statement_block"},
    {Syntax::If, "if_statement"},
    {Syntax::Switch, "switch_statement"},
    {Syntax::SwitchBody, "switch_body"},
    {Syntax::Case, "switch_case switch_default"},
    {Syntax::For, "for_statement"},
    {Syntax::ForIn, "for_in_statement"},
    {Syntax::While, "while_statement"},
    {Syntax::DoWhile, "do_statement"},
    {Syntax::Try, "try_statement"},
    {Syntax::Catch, "catch_clause finally_clause"},
    {Syntax::Labeled, "labeled_statement"},
    {Syntax::With, "with_statement"},
    {Syntax::Export, "export_statement"},
    {Syntax::Variables, "variable_declaration lexical_declaration using_declaration"},
    {Syntax::ExpressionStatement, "expression_statement"},
    {Syntax::Return, "return_statement"},
    {Syntax::Throw, "throw_statement"},
    {Syntax::Break, "break_statement"},
    {Syntax::Continue, "continue_statement"},
    {Syntax::ImportStatement, "import_statement"},
    {Syntax::ImportAlias, "import_alias"},
    {Syntax::FunctionDeclaration, "function_declaration generator_function_declaration"},
    {Syntax::ClassDeclaration, "class_declaration abstract_class_declaration"},
    {Syntax::Enum, "enum_declaration"},
    {Syntax::Namespace, "internal_module module"},
    {Syntax::Interface, "interface_declaration"},
    {Syntax::TypeAlias, "type_alias_declaration"},
    {Syntax::Empty, "empty_statement debugger_statement ambient_declaration function_signature"},
    {Syntax::Identifier, "identifier shorthand_property_identifier shorthand_property_identifier_pattern"},
    {Syntax::PropertyName, "property_identifier private_property_identifier"},
    {Syntax::This, "this"},
    {Syntax::Super, "super"},
    {Syntax::Null, "null undefined"},
    {Syntax::True, "true"},
    {Syntax::False, "false"},
    {Syntax::Number, "number"},
    {Syntax::String, "string"},
    {Syntax::Template, "template_string"},
    {Syntax::Substitution, "template_substitution"},
    {Syntax::Regex, "regex"},
    {Syntax::Object, "object"},
    {Syntax::Pair, "pair pair_pattern enum_assignment"},
    {Syntax::ComputedName, "computed_property_name"},
    {Syntax::Array, "array"},
    {Syntax::Spread, "spread_element"},
    {Syntax::Function, "function_expression generator_function"},
    {Syntax::Arrow, "arrow_function"},
    {Syntax::Class, "class"},
    {Syntax::Call, "call_expression"},
    {Syntax::New, "new_expression"},
    {Syntax::Arguments, "arguments"},
    {Syntax::Member, "member_expression nested_identifier"},
    {Syntax::Subscript, "subscript_expression"},
    {Syntax::Assignment, "assignment_expression augmented_assignment_expression"},
    {Syntax::Update, "update_expression"},
    {Syntax::Binary, "binary_expression"},
    {Syntax::Unary, "unary_expression"},
    {Syntax::Ternary, "ternary_expression"},
    {Syntax::Sequence, "sequence_expression"},
    {Syntax::Await, "await_expression"},
    {Syntax::Yield, "yield_expression"},
    {Syntax::Parentheses, "parenthesized_expression"},
    {Syntax::NonNull, "non_null_expression"},
    {Syntax::Satisfies, "satisfies_expression instantiation_expression"},
    {Syntax::As, "as_expression"},
    {Syntax::Assertion, "type_assertion"},
    {Syntax::Import, "import"},
    {Syntax::MetaProperty, "meta_property"},
    {Syntax::Jsx, "jsx_element jsx_self_closing_element"},
    {Syntax::JsxExpression, "jsx_expression"},
    {Syntax::Declarator, "variable_declarator"},
    {Syntax::Parameter, "required_parameter optional_parameter"},
    {Syntax::ObjectPattern, "object_pattern"},
    {Syntax::ArrayPattern, "array_pattern"},
    {Syntax::DefaultPattern, "assignment_pattern object_assignment_pattern"},
    {Syntax::RestPattern, "rest_pattern"},
    {Syntax::Method, "method_definition"},
    {Syntax::FieldDefinition, "field_definition public_field_definition property_signature"},
    {Syntax::StaticBlock, "class_static_block"},
    {Syntax::Decorator, "decorator"},
    {Syntax::Heritage, "class_heritage"},
    {Syntax::Extends, "extends_clause"},
    {Syntax::Implements, "implements_clause extends_type_clause"},
    {Syntax::Modifier, "accessibility_modifier override_modifier"},
    {Syntax::ImportClause, "import_clause"},
    {Syntax::RequireClause, "import_require_clause"},
    {Syntax::NamespaceClause, "namespace_import namespace_export"},
    {Syntax::Specifiers, "named_imports export_clause"},
    {Syntax::TypeName, "type_identifier"},
    {Syntax::QualifiedType, "nested_type_identifier"},
    {Syntax::GenericType, "generic_type"},
    {Syntax::KeywordType, "predefined_type"},
    {Syntax::LiteralType, "literal_type"},
    {Syntax::TemplateType, "template_literal_type"},
    {Syntax::ArrayType, "array_type"},
    {Syntax::TupleType, "tuple_type"},
    {Syntax::UnionType, "union_type intersection_type"},
    {Syntax::ObjectType, "object_type interface_body"},
    {Syntax::WrappedType, "type_annotation parenthesized_type readonly_type flow_maybe_type optional_type"},
    {Syntax::TypeQuery, "type_query"},
    {Syntax::TypeArguments, "type_arguments"},
    {Syntax::TypeParameters, "type_parameters"},
    {Syntax::OtherType,
     "function_type constructor_type conditional_type lookup_type index_type_query rest_type asserts_annotation "
     "type_predicate_annotation method_signature abstract_method_signature index_signature"},
});

constexpr std::string_view kOpened = "else_clause";
constexpr std::string_view kLeaves = "string predefined_type meta_property";
constexpr std::string_view kDropped =
    "string_fragment escape_sequence optional_chain hash_bang_line html_comment jsx_text html_character_reference "
    "jsx_closing_element import_attribute";

constexpr auto kOperators = std::to_array<Row<Op>>({
    {Op::Add, "+ += ++"},
    {Op::Subtract, "- -= --"},
    {Op::Multiply, "* *="},
    {Op::Divide, "/ /="},
    {Op::Remainder, "% %="},
    {Op::Power, "** **="},
    {Op::ShiftLeft, "<< <<="},
    {Op::ShiftRight, ">> >>= >>> >>>="},
    {Op::BitAnd, "& &="},
    {Op::BitOr, "| |="},
    {Op::BitXor, "^ ^= ~"},
    {Op::Less, "<"},
    {Op::LessEqual, "<="},
    {Op::Greater, ">"},
    {Op::GreaterEqual, ">="},
    {Op::Equal, "== ==="},
    {Op::NotEqual, "!= !=="},
    {Op::And, "&& &&="},
    {Op::Or, "|| ||="},
    {Op::Nullish, "?? ?\?="},
    {Op::In, "in"},
    {Op::InstanceOf, "instanceof"},
    {Op::Not, "!"},
    {Op::TypeOf, "typeof"},
    {Op::Void, "void"},
    {Op::Delete, "delete"},
});

constexpr auto kMarks = std::to_array<Row<uint16_t>>({
    {kAsyncMark, "async"},
    {kStarMark, "*"},
    {kStaticMark, "static"},
    {kGetMark, "get"},
    {kSetMark, "set"},
    {kVarMark, "var"},
    {kLexicalMark, "let const using"},
    {kAwaitMark, "await"},
    {kTypeMark, "type typeof"},
    {kDefaultMark, "default"},
    {kEqualsMark, "="},
    {kReadonlyMark, "readonly"},
});

constexpr auto kFields = std::to_array<Row<Field>>({
    {Field::Alias, "alias"},
    {Field::Alternative, "alternative"},
    {Field::Argument, "argument"},
    {Field::Arguments, "arguments"},
    {Field::Body, "body"},
    {Field::Condition, "condition"},
    {Field::Consequence, "consequence"},
    {Field::Declaration, "declaration"},
    {Field::Finalizer, "finalizer"},
    {Field::Flags, "flags"},
    {Field::Function, "function constructor"},
    {Field::Handler, "handler"},
    {Field::Increment, "increment"},
    {Field::Index, "index"},
    {Field::Initializer, "initializer"},
    {Field::Key, "key"},
    {Field::Label, "label"},
    {Field::Left, "left"},
    {Field::Name, "name"},
    {Field::Object, "object module"},
    {Field::Operator, "operator"},
    {Field::Parameter, "parameter"},
    {Field::Parameters, "parameters"},
    {Field::Pattern, "pattern"},
    {Field::Property, "property"},
    {Field::ReturnType, "return_type"},
    {Field::Right, "right"},
    {Field::Source, "source"},
    {Field::Type, "type"},
    {Field::TypeArguments, "type_arguments"},
    {Field::TypeParameters, "type_parameters"},
    {Field::Value, "value"},
});

bool lists(std::string_view names, std::string_view name) {
  for (size_t at = names.find(name); at != std::string_view::npos; at = names.find(name, at + 1)) {
    const size_t end = at + name.size();
    if ((at == 0 || names[at - 1] == ' ') && (end == names.size() || names[end] == ' ')) return true;
  }
  return false;
}

template <typename Value, size_t kRows>
Value lookUp(const std::array<Row<Value>, kRows>& rows, std::string_view name, Value otherwise) {
  for (const auto& [value, names] : rows) {
    if (lists(names, name)) return value;
  }
  return otherwise;
}

}  // namespace

Meaning meaningOfNode(std::string_view name) {
  if (name == "comment") return {.action = Meaning::Action::Comment};
  if (lists(kOpened, name)) return {.action = Meaning::Action::Open};
  if (lists(kDropped, name)) return {.action = Meaning::Action::Drop};
  return {.action = lists(kLeaves, name) ? Meaning::Action::KeepAsLeaf : Meaning::Action::Keep,
          .type = lookUp(kNodes, name, Syntax::Other)};
}

Meaning meaningOfToken(std::string_view text) {
  if (text == "static get") return {.action = Meaning::Action::Token, .marks = kStaticMark | kGetMark};
  return {.action = Meaning::Action::Token,
          .type = text == "," ? Syntax::Comma : Syntax::Other,
          .op = lookUp(kOperators, text, Op::None),
          .marks = lookUp(kMarks, text, uint16_t{0})};
}

Field fieldNamed(std::string_view name) { return lookUp(kFields, name, Field::None); }

}  // namespace stallcheck::js
