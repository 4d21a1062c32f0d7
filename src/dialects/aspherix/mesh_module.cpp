#include "dialects/aspherix/mesh_module.hpp"

namespace scree::aspherix {
namespace {

std::string first_defined(const std::set<std::string>& ids, const FixList& fixes) {
  const auto found =
      std::ranges::find_if(ids, [&](const std::string& id) { return fixes.has(id); });
  return found == ids.end() ? "" : *found;
}

}  // namespace

std::unique_ptr<MeshModule> ModuleDefinition::make() const {
  if (const auto* servo = std::get_if<ServoSettings>(&settings))
    return std::make_unique<Servo>(*servo);
  if (const auto* body = std::get_if<FreeBodySettings>(&settings))
    return std::make_unique<FreeBody>(*body);
  if (const auto* liquid = std::get_if<LiquidTransferSettings>(&settings))
    return make_liquid_transfer(*liquid);
  const auto* wear = std::get_if<WearSettings>(&settings);
  return wear != nullptr ? make_wear(*wear) : nullptr;
}

void ModuleDefinition::note_copy_in(const std::string& mesh) {
  meshes_.insert(mesh);
  was_listed_ = true;
}

void ModuleDefinition::forget_copy_in(const std::string& mesh) {
  meshes_.erase(mesh);
  meshes_with_old_copy_.erase(mesh);
}

std::vector<std::string> ModuleDefinition::meshes(const FixList& fixes) const {
  std::vector<std::string> ids(meshes_.begin(), meshes_.end());
  ids.insert(ids.end(), meshes_with_old_copy_.begin(), meshes_with_old_copy_.end());
  std::erase_if(ids, [&](const std::string& id) { return !fixes.has(id); });
  return ids;
}

std::string ModuleDefinition::any_mesh(const FixList& fixes) const {
  const std::vector<std::string> ids = meshes(fixes);
  return ids.empty() ? "" : ids[0];
}

void ModuleDefinition::take_place_of(const ModuleDefinition& earlier, bool is_the_same) {
  meshes_with_old_copy_ = earlier.meshes_with_old_copy_;
  (is_the_same ? meshes_ : meshes_with_old_copy_)
      .insert(earlier.meshes_.begin(), earlier.meshes_.end());
  was_listed_ = is_the_same && earlier.was_listed_;
}

void ModuleDefinition::prepare(const Engine& simulation) {
  if (const std::string mesh = first_defined(meshes_with_old_copy_, simulation.fixes());
      !mesh.empty()) {
    throw Error(
        "the mesh {} still has the earlier module of this id; define the mesh again, or change a "
        "servo with modify_command",
        mesh);
  }
  if (!was_listed_ && !std::holds_alternative<std::monostate>(settings)) {
    throw Error("this module acts on nothing: list it in a mesh's 'mesh_modules'");
  }
}

const ModuleDefinition* find_module(const Session& session, const std::string& id) {
  const FixList& fixes = session.simulation.fixes();
  return fixes.has(id) ? dynamic_cast<const ModuleDefinition*>(fixes.find(id).fix.get()) : nullptr;
}

std::string mesh_with_module(const Session& session, const std::string& id) {
  const ModuleDefinition* module = find_module(session, id);
  return module != nullptr ? module->any_mesh(session.simulation.fixes()) : "";
}

}  // namespace scree::aspherix
