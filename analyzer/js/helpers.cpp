#include "js/helpers.h"

#include <array>
#include <unordered_map>
#include <utility>

namespace stallcheck::js {
namespace {

constexpr auto kHelpers = std::to_array<std::pair<Helper, std::string_view>>({
    {Helper::Internal,
     "__createBinding __setModuleDefault __setFunctionName __copyProps __defNormalProp __accessCheck _classCallCheck "
     "_class_call_check _getRequireWildcardCache _defineProperties _arrayLikeToArray _iterableToArrayLimit "
     "_isNativeReflectConstruct _is_native_reflect_construct"},
    {Helper::Identity,
     "__importDefault __importStar __toESM _interopRequireDefault _interopRequireWildcard _interop_require_default "
     "_interop_require_wildcard _interopNamespace _interopNamespaceDefault __values __asyncValues __read __name "
     "_slicedToArray _sliced_to_array _toConsumableArray _to_consumable_array _assertThisInitialized "
     "_assert_this_initialized __rewriteRelativeImportExtension _toPropertyKey _toPrimitive"},
    {Helper::Require, "__require"},
    {Helper::ExportStar, "__exportStar __reExport _export_star"},
    {Helper::ExportGetters, "__export"},
    {Helper::ToCommonJs, "__toCommonJS"},
    {Helper::Awaiter, "__awaiter __async"},
    {Helper::AsyncToGenerator, "_asyncToGenerator _async_to_generator"},
    {Helper::AsyncGenerator, "__asyncGenerator"},
    {Helper::Await, "__await"},
    {Helper::Generator, "__generator _ts_generator"},
    {Helper::Inherits, "__extends _inherits _inheritsLoose"},
    {Helper::CallSuper, "_callSuper _call_super _possibleConstructorReturn _possible_constructor_return"},
    {Helper::CreateClass, "_createClass _create_class"},
    {Helper::DefineField, "__publicField _defineProperty _define_property"},
    {Helper::SpreadObjects,
     "__assign _extends _objectSpread _object_spread _object_spread_props __spreadValues __spreadProps"},
    {Helper::SpreadArrays, "__spread __spreadArray __spreadArrays"},
    {Helper::ObjectRest,
     "__rest __objRest _objectWithoutProperties _objectWithoutPropertiesLoose _object_without_properties"},
    {Helper::PrivateGet, "__classPrivateFieldGet __privateGet __privateMethod _class_private_field_get"},
    {Helper::PrivateSet, "__classPrivateFieldSet __privateSet __privateAdd _class_private_field_set"},
    {Helper::Decorate, "__decorate __decorateClass _ts_decorate"},
    {Helper::DecorateParameter, "__param __decorateParam _ts_param"},
    {Helper::Metadata, "__metadata _ts_metadata"},
});

std::unordered_map<std::string_view, Helper> indexHelpers() {
  std::unordered_map<std::string_view, Helper> index;
  for (auto [helper, names] : kHelpers) {
    while (!names.empty()) {
      const std::string_view name = names.substr(0, names.find(' '));
      index.emplace(name, helper);
      names.remove_prefix(std::min(name.size() + 1, names.size()));
    }
  }
  return index;
}

}  // namespace

Helper helperNamed(std::string_view name) {
  if (!name.starts_with('_')) return Helper::None;
  static const auto kIndex = indexHelpers();
  const auto found = kIndex.find(name.substr(0, name.find_last_not_of("0123456789$") + 1));
  return found == kIndex.end() ? Helper::None : found->second;
}

}  // namespace stallcheck::js
