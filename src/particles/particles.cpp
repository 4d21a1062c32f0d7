#include "particles/particles.hpp"

#include <algorithm>
#include <limits>
#include <tuple>

#include "exec/lean.hpp"
#include "parallel/ranks.hpp"

namespace scree {

namespace {

constexpr const char* clump_field = "clump_member";
constexpr const char* shape_field = "convex_shape";
constexpr const char* molecule_table = "molecule_id";
constexpr const char* clump_code_table = "clump_code";

/// Where IDs have few gaps, this is several times faster than sorting. Otherwise it gives nothing,
/// as it does for an ID that a faulty file has given twice.
std::vector<Index> by_direct_placement(const std::vector<std::pair<ParticleId, Index>>& members,
                                       ParticleId highest) {
  constexpr Index absent = -1;
  if (highest > 8 * std::ssize(members)) return {};
  std::vector<Index> order(highest + 1, absent);
  for (const auto& [id, index] : members) {
    if (id < 0 || std::exchange(order[id], index) != absent) return {};
  }
  std::erase(order, absent);
  return order;
}

}  // namespace

template <class Self, class Action>
void Particles::for_each_field(Self& self, const Action& action) {
  const auto each = [&](auto&... fields) { (action(fields), ...); };
  each(self.id, self.groups, self.sphere, self.motion, self.spin, self.load, self.mass,
       self.density, self.image);
  for (const auto& [name, field] : self.extra_fields_) action(*field);
  if (self.members_) each(*self.members_, *self.body_states_);
  if (self.shapes_) action(*self.shapes_);
}

Particles::Particles() {
  id.has_ghosts = groups.has_ghosts = true;
  sphere.has_ghosts = motion.has_ghosts = spin.has_ghosts = true;
}

void Particles::drop_ghosts() {
  if (size_with_ghosts() == size_) return;
  for_each_field(*this, [&](AnyField& field) { field.truncate(size_); });
}

void Particles::make_room(std::size_t count) {
  if (size_ + count > most) throw Error("one rank holds at most {} particles", most);
  drop_ghosts();
  size_ += static_cast<Index>(count);
  added_ += static_cast<Index>(count);
  ++revision_;
}

Index Particles::add(const NewParticle& particle) {
  const Index i = size();
  make_room(1);
  for_each_field(*this, [&](AnyField& field) { field.grow(size()); });
  id[i] = particle.id;
  groups[i] = particle.groups | all_particles;
  sphere[i] = {particle.centre, particle.radius};
  motion[i].velocity = particle.velocity;
  spin[i] = {particle.omega, static_cast<double>(particle.type)};
  density[i] = particle.density;
  image[i] = particle.image;
  set_mass(i, particle.density * volume_for(particle.radius));
  return i;
}

void Particles::remove(Index i) {
  groups[i] = 0;
  sphere[i].radius = std::numeric_limits<double>::quiet_NaN();
  ++removed_[0];
}

void Particles::set_mass(Index i, double value) {
  mass[i] = value;
  motion[i].signed_inverse_mass = std::copysign(1 / value, motion[i].signed_inverse_mass);
}

void Particles::allow_bodies() {
  if (members_) return;
  members_ = std::make_unique<Field<BodyMember>>(clump_field);
  body_states_ = std::make_unique<Field<BodyState>>("body_state");
  members_->is_saved = body_states_->is_saved = false;
  members_->grow(size());
  body_states_->grow(size());
}

void Particles::allow_shapes() {
  if (shapes_) return;
  drop_ghosts();
  allow_bodies();
  shapes_ = std::make_unique<Field<ParticleShape>>(shape_field);
  shapes_->has_ghosts = body_states_->has_ghosts = true;
  shapes_->grow(size());
}

void Particles::resize(Index i, double radius, double new_mass) {
  const double factor = radius / std::exchange(sphere[i].radius, radius);
  set_mass(i, new_mass);
  if (!in(i, in_a_body)) return;
  BodyInertia& body = (*body_states_)[i].body;
  const double gain = factor * factor * new_mass / std::exchange(body.mass, new_mass);
  for (Vec3& row : body.inertia.rows) row = gain * row;
}

void Particles::join_body(Index i, const BodyMember& as, const BodyState& of, double share) {
  groups[i] |= in_a_body;
  member(i) = as;
  (*body_states_)[i] = of;
  // Contacts meet the whole body.
  set_mass(i, of.body.mass);
  mass[i] *= share;
  ++revision_;
}

void Particles::leave_body(Index i) {
  groups[i] &= ~in_a_body;
  member(i) = {};
  (*body_states_)[i] = {};
  if (clump_codes_) (*clump_codes_)[i] = 0;
  set_mass(i, mass[i] > 0 ? mass[i] : density[i] * volume_for(sphere[i].radius));
  ++revision_;
}

double Particles::last_molecule() const {
  if (!molecules_) return 0;
  double last = 0;
  for (const Index i : in_id_order()) last = std::max(last, molecule(i));
  return std::ranges::max(ranks::pool(std::vector{last}));
}

Field<double>& Particles::molecule_field() {
  if (!molecules_) molecules_ = extra_field(molecule_table);
  // For exclusions within a molecule.
  molecules_->has_ghosts = true;
  return *molecules_;
}

Field<double>& Particles::clump_code_field() {
  if (!clump_codes_) clump_codes_ = extra_field(clump_code_table);
  return *clump_codes_;
}

void Particles::set_body_motion(Index i, const Vec3& velocity, const Vec3& omega) {
  motion[i].velocity = velocity + cross(omega, arm(i));
  spin[i].omega = omega;
}

void Particles::renumber(const Renumbering& new_id, ParticleId last) {
  for (Index i = 0; i < size(); ++i) {
    if (in(i, in_a_body)) member(i).body = static_cast<double>(new_id(body_id(i)));
  }
  for (Index i = 0; i < size_with_ghosts(); ++i) id[i] = new_id(id[i]);
  last_id_ = last;
  ++renumberings_;
  ++revision_;
}

void Particles::inherit_extra_fields(Index i, double share, const Vec3& offset) {
  for (const auto& [name, field] : extra_fields_) {
    const Inheritance kind = field->inheritance;
    if (kind <= Inheritance::z) (*field)[i] += offset[static_cast<int>(kind)];
    if (kind == Inheritance::by_mass) (*field)[i] *= share;
    if (kind == Inheritance::none) (*field)[i] = field->initial;
  }
}

std::shared_ptr<Field<double>> Particles::extra_field(const std::string& name, double initial) {
  std::shared_ptr<Field<double>>& field = extra_fields_[name];
  const bool is_new = !field;
  if (is_new) field = std::make_shared<Field<double>>(name);
  field->initial = initial;
  unclaimed_fields_.erase(name);
  if (is_new) field->grow(size());
  return field;
}

Field<double>* Particles::find_extra_field(const std::string& name) {
  return extra_fields_.contains(name) ? extra_fields_.at(name).get() : nullptr;
}

const Field<double>* Particles::find_extra_field(const std::string& name) const {
  const auto found = extra_fields_.find(name);
  return found == extra_fields_.end() ? nullptr : found->second.get();
}

void Particles::drop_unheld_fields(bool spare_unclaimed) {
  if (!spare_unclaimed) unclaimed_fields_.clear();
  std::erase_if(extra_fields_, [&](const auto& entry) {
    return entry.second.use_count() == 1 && !unclaimed_fields_.contains(entry.first);
  });
}

std::vector<Field<double>*> Particles::ghost_scalars() const {
  std::vector<Field<double>*> fields;
  for (const auto& [name, field] : extra_fields_) {
    if (field->has_ghosts) fields.push_back(field.get());
  }
  return fields;
}

void Particles::pack_ghosts(std::span<const Index> indices, MessageBuffer& buffer) const {
  Mirrored<Index> chosen("ghosts to be");
  chosen.assign(indices);
  for_each_field(*this, [&](const AnyField& field) {
    if (field.has_ghosts) field.pack(exec_, chosen, buffer);
  });
}

void Particles::unpack_ghosts(MessageBuffer& buffer) {
  for_each_field(*this, [&](AnyField& field) {
    if (field.has_ghosts) field.unpack(buffer);
  });
}

void Particles::pack(std::span<const Index> indices, MessageBuffer& buffer) const {
  Mirrored<Index> chosen("migrants");
  chosen.assign(indices);
  buffer.put(chosen.count());
  for_each_field(*this, [&](const AnyField& field) { field.pack(exec_, chosen, buffer); });
}

void Particles::unpack(MessageBuffer& buffer) {
  make_room(buffer.take<Index>());
  for_each_field(*this, [&](AnyField& field) { field.unpack(buffer); });
}

void Particles::reorder(const Mirrored<Index>& order) {
  for_each_field(*this, [&](AnyField& field) {
    field.reorder(exec_, order, partitions_of(order.count()), scratch_);
  });
  if (is_lean(exec_, size_)) release(scratch_);
  size_ = order.count();
  added_ = 0;
  removed_before_reorder_ = removed_.value();
  ++revision_;
}

std::vector<Index> Particles::in_id_order(Groups any_of) const {
  std::vector<std::pair<ParticleId, Index>> members;
  members.reserve(size());
  ParticleId highest = 0;
  for (Index i = 0; i < size(); ++i) {
    if (!in(i, any_of)) continue;
    members.emplace_back(id[i], i);
    highest = std::max(highest, id[i]);
  }
  if (std::vector<Index> order = by_direct_placement(members, highest); !order.empty())
    return order;
  std::ranges::sort(members);
  std::vector<Index> order(members.size());
  std::ranges::transform(members, order.begin(), [](const auto& member) { return member.second; });
  return order;
}

std::unordered_map<ParticleId, Index> Particles::index_by_id() const {
  std::unordered_map<ParticleId, Index> indices(size());
  for (Index i = 0; i < size(); ++i) {
    if (in(i, all_particles)) indices.emplace(id[i], i);
  }
  return indices;
}

void Particles::save(State& state) const {
  const std::vector<Index> order = in_id_order();
  State& fields = state.children["fields"];
  fields.spread_by(id.label());
  for_each_field(*this, [&](const AnyField& field) {
    if (field.is_saved) field.save(fields, order);
  });
  if (members_) {
    std::vector<SavedBodyMember> rows;
    rows.reserve(order.size());
    for (const Index i : order) rows.push_back({member(i), body_state(i)});
    fields.put_rows(clump_field, rows);
  }
  polyhedra.save(state);
  state.put_integer("last_id", last_id_);
}

void Particles::restore(const State& state) {
  const State& fields = state.child("fields");
  if (fields.tables.contains(clump_field)) allow_bodies();
  if (fields.tables.contains(shape_field)) allow_shapes();
  polyhedra.load(state);
  if (fields.tables.contains(molecule_table)) molecule_field();
  if (fields.tables.contains(clump_code_table)) clump_code_field();
  std::map<std::string, bool> built_in;
  for_each_field(*this, [&](const auto& field) { built_in[field.label()] = true; });
  for (const auto& [name, table] : fields.tables) {
    if (built_in.contains(name)) continue;
    extra_field(name);
    unclaimed_fields_.insert(name);
  }
  make_room(fields.rows<ParticleId, std::int64_t>(id.label()).size());
  for_each_field(*this, [&](AnyField& field) {
    if (field.is_saved) {
      field.load(fields, size());
    } else {
      field.grow(size());
    }
  });
  if (fields.tables.contains(clump_field)) {
    Index i = 0;
    for (const SavedBodyMember& row : fields.rows<SavedBodyMember>(clump_field, size())) {
      member(i) = row.member;
      (*body_states_)[i++] = row.state;
    }
  }
  last_id_ = state.integer("last_id");
  for (Index i = 0; i < size(); ++i) {
    groups[i] |= all_particles;
    // A kick adds whole records, so these would change the mass and the type.
    load[i].force.scalar = load[i].torque.scalar = 0;
    spin[i].type = std::round(spin[i].type);
    if (shapes_ && !(polyhedra.is_sound(shape(i)) && (shape(i).is_sphere() || in(i, in_a_body)))) {
      throw Error("the saved shape of particle {} is not valid", id[i]);
    }
  }
}

}  // namespace scree
