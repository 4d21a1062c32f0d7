#include "walls/modules/membrane.hpp"

#include "base/state.hpp"
#include "parallel/ranks.hpp"
#include "particles/particles.hpp"
#include "walls/flexible_mesh.hpp"
#include "walls/modules/membrane_mechanics.hpp"
#include "walls/modules/mesh_module.kokkos.hpp"

namespace scree {
namespace {

const Complaint torn = [](const std::array<double, 3>& place) {
  throw Error(
      "the membrane has torn at ({:g}, {:g}, {:g}), where it is stretched to over {} times its "
      "length; check its pressure, modulus and thickness",
      place[0], place[1], place[2], MembraneMechanics::greatest_stretch);
};

/// Gives the nodes of an end the velocities that keep them on their wall.
struct CarryNode {
  const WallState* wall;
  const Vec3* positions;
  Vec3* velocities;
  double dt;

  KOKKOS_INLINE_FUNCTION void operator()(Index n) const {
    const bool has_moved = wall != nullptr && wall->body.pose != wall->start;
    velocities[n] =
        has_moved ? (wall->body.pose.to_lab(wall->start.to_body(positions[n])) - positions[n]) / dt
                  : Vec3{};
  }
};

/// With the weights that give the contact its velocity, so that no work is lost.
struct ShareOutContact {
  FlexibleShape shape;
  MembraneMechanics mechanics;
  NodeLoad* loads;
  double dt;
  Increase increase;

  KOKKOS_INLINE_FUNCTION void operator()(const WallContact& contact, Index /*k*/) const {
    const Vec3 shares = shape.shares_at(contact.piece, contact.point);
    const Vec3 force = (-1 / mechanics.force_quantum) * contact.force.vector;
    const double mass =
        MembraneMechanics::stable_mass(contact.force.scalar, contact.torque.scalar, dt) /
        mechanics.mass_quantum;
    for (int corner = 0; corner < 3; ++corner) {
      NodeLoad& load = loads[shape.corners[contact.piece][corner]];
      for (int k = 0; k < 3; ++k) {
        increase(load.force[k], MembraneMechanics::in_quanta(shares[corner] * force[k]));
      }
      increase(load.mass, MembraneMechanics::in_quanta(shares[corner] * mass));
    }
  }
};

struct EvaluatePressure {
  StepValue::Compiled formula;
  double* pressure;
  Halt halt;

  KOKKOS_INLINE_FUNCTION void operator()() const { *pressure = evaluate(formula, halt); }
};

struct KickNode {
  MembraneMechanics mechanics;
  TubeLattice lattice;
  const MembraneNode* nodes;
  const Vec3* positions;
  Vec3* velocities;
  NodeLoad* loads;
  Vec3* end_forces;
  const double* pressure;
  double dt;
  Halt halt;
  const Complaint* tear = &torn;

  KOKKOS_INLINE_FUNCTION void operator()(Index n) const {
    const NodeLoad contacts = loads[n];
    loads[n] = {};
    const Vec3& position = positions[n];
    const MembraneMechanics::Balance sum =
        mechanics.balance(nodes[n], position, positions, contacts, *pressure);
    if (sum.is_torn) fail(halt, tear, position.x, position.y, position.z);
    const Index on_top = n - (lattice.node_count() - lattice.nodes_per_ring);
    if (n < lattice.nodes_per_ring) {
      end_forces[n] = sum.force;
    } else if (on_top >= 0) {
      end_forces[lattice.nodes_per_ring + on_top] = sum.force;
    } else if (dt > 0) {
      velocities[n] = mechanics.kick(nodes[n], velocities[n], sum, contacts, dt);
    }
  }
};

template <class T>
std::vector<T> copy_of(const Mirrored<T>& items) {
  return {items.span().begin(), items.span().end()};
}

class Membrane final : public MeshModule {
 public:
  explicit Membrane(MembraneSettings settings)
      : settings_(std::move(settings)), lattice_(settings_.lattice) {}

  [[nodiscard]] std::string description() const override { return "a flexible surface"; }
  void attach(MeshSurface& surface) override;
  void prepare(const Wall& wall, const MeshSurroundings& surroundings) override;
  [[nodiscard]] Moves moves() const override { return Moves::alone; }
  void move(const MeshMove& move) override;
  [[nodiscard]] std::optional<LoadRequest> load_request() const override {
    return LoadRequest{.wants_sum = false};
  }
  [[nodiscard]] bool responds_to_particles() const override {
    return settings_.pressure.reads_particles();
  }
  Response respond(const MeshFeedback& feedback) override;

  [[nodiscard]] std::vector<std::string> output_names() const override {
    return {"volume", "area", "bottom_force", "top_force"};
  }
  [[nodiscard]] std::vector<double> outputs() const override;

  void save(State& mesh) const override;
  void load(const State& mesh) override;

 private:
  /// The first node of the bottom, 0, or of the top, 1.
  [[nodiscard]] Index first_of_end(int end) const {
    return end * (lattice_.node_count() - lattice_.nodes_per_ring);
  }
  void share_out_contacts(const Executor& task, const Wall& wall, double dt);

  MembraneSettings settings_;
  TubeLattice lattice_;
  MembraneMechanics mechanics_{};
  MeshSurface* surface_ = nullptr;
  FlexibleMesh* mesh_ = nullptr;
  std::array<const Surface*, 2> carriers_{};
  ConstantTable<MembraneNode> nodes_;
  Mirrored<NodeLoad> loads_{"loads on the nodes of a membrane"};
  /// On the nodes of the bottom, and then on those of the top.
  Mirrored<Vec3> end_forces_{"forces on the ends of a membrane"};
  Mirrored<double> pressure_{"pressure on a membrane", 0.0};
};

void Membrane::attach(MeshSurface& surface) {
  surface_ = &surface;
  const std::vector<CornerNodes> corners = lattice_.corners();
  mesh_ = &surface.make_flexible(corners);
  const Mirrored<Vec3>& positions = mesh_->positions();
  std::vector<MembraneNode> nodes(lattice_.node_count());
  for (Index n = 0; n < lattice_.node_count(); ++n) {
    nodes[n].neighbours = lattice_.neighbours(n);
    for (int k = 0; k < 6; ++k) {
      const Index other = nodes[n].neighbours[k];
      if (other >= 0) nodes[n].rest_lengths[k] = norm(positions[other] - positions[n]);
    }
  }
  for (std::size_t t = 0; t < corners.size(); ++t) {
    const double mass = settings_.mass_per_area * surface.triangles()[t].area();
    for (const Index n : corners[t]) nodes[n].mass += mass / 3;
  }
  // An equilateral lattice of such springs has the sheet's Young's modulus, and a Poisson's ratio
  // of 1/3.
  const double spring = std::numbers::sqrt3 / 2 * settings_.stiffness;
  mechanics_ = {spring, 0x1p-38 * spring * nodes[0].rest_lengths[0], 0x1p-16 * nodes[0].mass};
  nodes_ = std::move(nodes);
  loads_.assign(lattice_.node_count(), {});
  end_forces_.assign(2 * lattice_.nodes_per_ring, {});
}

void Membrane::prepare(const Wall& wall, const MeshSurroundings& /*surroundings*/) {
  if (!wall.acts()) {
    throw Error(
        "this membrane is not a wall, so particles would pass through it: list it in a 'fix "
        "wall/gran ... mesh'");
  }
  settings_.pressure.compile();
  for (int end = 0; end < 2; ++end) {
    if (!settings_.carriers[end]) continue;
    carriers_[end] = &settings_.carriers[end]();
    if (carriers_[end]->is_mesh() && !carriers_[end]->is_rigid()) {
      throw Error("the end of a membrane cannot be fixed to a membrane");
    }
  }
}

void Membrane::move(const MeshMove& move) {
  if (move.dt == 0) return;
  move.control.submit([this, move](const Executor& task) {
    for (int end = 0; end < 2; ++end) {
      const Index first = first_of_end(end);
      for_each(task, "carry the end of a membrane", lattice_.nodes_per_ring,
               CarryNode{carriers_[end] != nullptr ? carriers_[end]->state().read(task) : nullptr,
                         mesh_->positions().read(task) + first,
                         mesh_->velocities().write(task) + first, move.dt});
    }
    mesh_->drift(task, move.dt, &move.reduction->write(task)->wall_travel);
  });
}

void Membrane::share_out_contacts(const Executor& task, const Wall& wall, double dt) {
  const auto partitions = static_cast<int>(wall.partitions().size());
  const ShareOutContact share{mesh_->shape(task), mechanics_, loads_.write(task), dt,
                              Increase{task.is_device() || partitions > 1}};
  for_each_partition("load a membrane", partitions, [&](int k) {
    for_each_contact(task, "load a membrane", wall.partitions()[k].contacts(task), share);
  });
}

MeshModule::Response Membrane::respond(const MeshFeedback& feedback) {
  const double dt = feedback.evaluation.elapsed();
  feedback.particles.executor().submit([this, &wall = feedback.wall, dt](const Executor& task) {
    share_out_contacts(task, wall, dt);
  });
  return [this, dt,
          pressure = StepValue(feedback.control, settings_.pressure)](const Executor& task) {
    if (ranks::count() > 1) ranks::merge_each(std::span(loads_.data(), loads_.size()));
    once(task, "pressure on a membrane",
         EvaluatePressure{pressure.on(task), pressure_.write(task), task.halt()});
    for_each(task, "kick the nodes of a membrane", lattice_.node_count(),
             KickNode{mechanics_, lattice_, nodes_.on(task).data(), mesh_->positions().read(task),
                      mesh_->velocities().write(task), loads_.write(task), end_forces_.write(task),
                      pressure_.read(task), dt, task.halt()});
  };
}

std::vector<double> Membrane::outputs() const {
  const std::span<const Vec3> positions = mesh_->positions().span();
  const Index count = lattice_.nodes_per_ring;
  std::array<Vec3, 2> centres{};
  std::array<Vec3, 2> forces{};
  for (int end = 0; end < 2; ++end) {
    for (Index n = 0; n < count; ++n) {
      centres[end] += positions[first_of_end(end) + n] / count;
      forces[end] += end_forces_[end * count + n];
    }
  }
  // The sum of the cones from the bottom's centre. The flat bottom itself adds nothing.
  double volume = 0;
  double area = 0;
  const auto add_cone = [&](const Triangle& base) {
    volume += dot(base.corners[0] - centres[0], base.area_vector()) / 6;
  };
  for (const Triangle& triangle : mesh_->shape(Executor()).tree.triangles) {
    add_cone(triangle);
    area += triangle.area();
  }
  const std::span<const Vec3> top = positions.last(count);
  for (Index n = 0; n < count; ++n) add_cone({{centres[1], top[n], top[(n + 1) % count]}});
  const Vec3 axis = unit_or_zero(centres[1] - centres[0]);
  return {volume, area, dot(forces[0], axis), dot(forces[1], axis)};
}

void Membrane::save(State& mesh) const {
  State& state = mesh.children["membrane"];
  state.put_integer("nodes_per_ring", lattice_.nodes_per_ring);
  state.put_rows("positions", copy_of(mesh_->positions()));
  state.put_rows("velocities", copy_of(mesh_->velocities()));
  state.put_rows("end_forces", copy_of(end_forces_));
}

void Membrane::load(const State& mesh) {
  const State& state = mesh.child("membrane");
  if (state.integer("nodes_per_ring") != lattice_.nodes_per_ring ||
      surface_->triangles().size() != lattice_.corners().size()) {
    throw Error(
        "the saved membrane has a different number of elements from the one that the script "
        "defines");
  }
  // The saved triangles are now its shape at rest.
  attach(*surface_);
  const std::size_t count = lattice_.node_count();
  mesh_->place(state.rows<Vec3>("positions", count));
  mesh_->velocities().assign(state.rows<Vec3>("velocities", count));
  end_forces_.assign(state.rows<Vec3>("end_forces", end_forces_.size()));
}

}  // namespace

std::unique_ptr<MeshModule> make_membrane(MembraneSettings settings) {
  return std::make_unique<Membrane>(std::move(settings));
}

}  // namespace scree
