#include "device/excursion.hpp"

#include <bit>

#include "particles/totals.hpp"

namespace scree::device {
namespace {

/// In smallest radii.
constexpr double skin_share = 0.4;

}  // namespace

Excursion::Excursion(const Home& home, const Room& room) : home_(home), room_(room) {
  outline_.box = home.box;
  outline_.periods = home.box.periods();
  outline_.evaluation = {.dt = home.dt, .inertia_factor = home.particles.inertia_factor()};
  send_particles();
  outline_.grid.skin = infinity;
  if (home.pair_forces != nullptr) {
    send_grid();
    send_pairs(*home.pair_forces);
  }
  for (const HostWall& wall : home.walls) walls_.push_back(send(wall));
  outline_.walls = memory_.copy_of("walls", walls_);
  outline_.loads = memory_.copy_of("sources of loads", home.loads);
  outline_.integrators = memory_.copy_of("integrators", home.integrators);
  send_holds();
  outline_.force_count = static_cast<int>(home.loads.size() - home.walls.size());
  outline_.wall_plans =
      memory_.make<WallPlan>("plans of walls", room.steps_of_a_leg * walls_.size());
  outline_.forces =
      memory_.make<PlainForce>("body forces", room.steps_of_a_leg * outline_.force_count);
  scene_ = memory_.copy_of("scene", std::span(&outline_, 1));
}

Model Excursion::send(const ContactModel& model) {
  std::vector<LawData> kernels;
  for (const auto& stage : model.kernels()) {
    LawData& data = kernels.emplace_back(stage->data());
    data.constants = memory_.copy_of("constants of a law", data.constants);
  }
  return {memory_.copy_of("laws", kernels), model.type_count(),
          static_cast<int>(model.history_names().size())};
}

void Excursion::send_particles() {
  const Particles& host = home_.particles;
  const auto copy = [&](const auto& field) {
    return memory_.copy_of(field.label().c_str(), field);
  };
  outline_.particles = {
      copy(host.sphere), copy(host.motion), copy(host.spin),
      copy(host.load),   copy(host.groups), copy(host.image),
      copy(host.id),     copy(host.mass),   memory_.make<Vec3>("anchors", host.size())};
}

void Excursion::send_grid() {
  const Particles& particles = home_.particles;
  Grid& grid = outline_.grid;
  const Interval radii = range_of_radii(particles);
  grid.skin = skin_share * radii.least;
  grid.widest = 2 * radii.greatest + grid.skin;
  for (const Sphere& sphere : particles.sphere.span()) {
    grid.levels |= 1U << grid.level_of(sphere.radius);
  }
  const std::size_t count = particles.size();
  grid.buckets = memory_.make<unsigned long long>("buckets", std::bit_ceil(2 * count));
  grid.cells = memory_.make<std::uint64_t>("cells", count);
  grid.earlier = memory_.make<Index>("chains of buckets", count);
}

/// The contacts go into the list that the first search replaces, by the particles that would have
/// found them.
void Excursion::send_pairs(const PairForces& forces) {
  const Particles& particles = home_.particles;
  outline_.pair_model = send(forces.model());
  outline_.force_scales = memory_.copy_of("force scales", forces.force_scales());
  outline_.excluded_groups = memory_.copy_of("excluded groups", home_.exclusions.groups);
  outline_.excluded_types = memory_.copy_of("excluded types", home_.exclusions.types);

  const PairList::Contacts contacts = home_.pairs.contacts();
  const std::size_t width = outline_.pair_model.width;
  const auto finder = [&](const Pair& pair) {
    return outline_.grid.finder(pair, particles.sphere[pair.first].radius,
                                particles.sphere[pair.second].radius);
  };
  std::vector<Range> found_by(particles.size());
  for (const Pair& pair : contacts.pairs) ++found_by[finder(pair)].end;
  Index total = 0;
  for (Range& range : found_by) total += std::exchange(range, {total, total}).end;
  PairList::Contacts sorted = contacts;
  for (std::size_t k = 0; k < contacts.pairs.size(); ++k) {
    const Index slot = found_by[finder(contacts.pairs[k])].end++;
    sorted.pairs[slot] = contacts.pairs[k];
    std::copy_n(contacts.history.data() + k * width, width, sorted.history.data() + slot * width);
  }

  const std::size_t room =
      std::max<std::size_t>(room_.pairs_per_particle * particles.size(), total);
  outline_.lists[0] = {memory_.copy_of("pairs", sorted.pairs, room),
                       memory_.copy_of("touching pairs", std::vector<std::uint8_t>(total, 1), room),
                       memory_.copy_of("pair memory", sorted.history, room * width),
                       memory_.copy_of("pairs of each particle", found_by)};
  outline_.lists[1] = {memory_.make<Pair>("pairs", room),
                       memory_.make<std::uint8_t>("touching pairs", room),
                       memory_.make<Record>("pair memory", room * width),
                       memory_.make<Range>("pairs of each particle", particles.size())};
  outline_.outliers = {memory_.make<OutlierLoad>("outlying loads", room / 2 + 1),
                       memory_.make<Index>("chains of outlying loads", particles.size())};
}

WallData Excursion::send(const HostWall& host) {
  const Wall& wall = *host.wall;
  const std::size_t count = home_.particles.size();
  WallData data{.shape = wall.surface().shape(),
                .frame = WallFrame(wall.surface().placement()),
                .images = wall.images(),
                .model = send(wall.model()),
                .type = wall.type(),
                .groups = wall.groups(),
                .seats = 1};
  if (auto* mesh = std::get_if<MeshShape>(&data.shape)) {
    auto& [triangles, planes, order, nodes] = mesh->tree;
    mesh->tree = {memory_.copy_of("triangles", triangles), memory_.copy_of("planes", planes),
                  memory_.copy_of("order of triangles", order), memory_.copy_of("tree", nodes)};
    data.seats = room_.contacts_at_a_mesh;
    if (!data.images.repeats()) data.clearances = memory_.make<Record>("clearances", count);
    data.servo = send_servo(*host.mesh);
  }

  const std::size_t width = data.model.width;
  std::vector<std::uint8_t> counts(count);
  std::vector<WallContactState> imprints(count * data.seats);
  std::vector<Record> memory(imprints.size() * width);
  wall.for_each_contact([&](const WallContact& contact) {
    if (counts[contact.particle] == data.seats) {
      outline_.status.trouble = static_cast<int>(Trouble::too_many_wall_contacts);
      return;
    }
    const std::size_t seat =
        static_cast<std::size_t>(contact.particle) * data.seats + counts[contact.particle]++;
    imprints[seat] = contact.imprint;
    std::copy_n(contact.history.begin(), width, memory.data() + seat * width);
  });
  data.counts = memory_.copy_of("numbers of wall contacts", counts);
  data.imprints = memory_.copy_of("wall contacts", imprints);
  data.memory = memory_.copy_of("wall memory", memory);
  return data;
}

ServoLoop* Excursion::send_servo(Mesh& mesh) {
  Servo* servo = mesh.servo();
  if (servo == nullptr) return nullptr;
  const ServoLoop loop{.controller = servo->controller(),
                       .state = servo->state(),
                       .body = mesh.surface().body(),
                       .reference = mesh.reference_point(),
                       .fence = servo->settings().is_restricted ? mesh.fence() : Fence{},
                       .near_gap = home_.near_gap,
                       .least_radius = home_.smallest_radius};
  return memory_.copy_of("servo", std::span(&loop, 1)).data();
}

void Excursion::send_holds() {
  for (const auto& [hold, ways_left, launch_velocity] : home_.holds) {
    std::vector<Vec3> velocities(ways_left.size());
    for (std::size_t i = 0; i < ways_left.size(); ++i) {
      if (ways_left[i] != 0) velocities[i] = launch_velocity(home_.particles.id[i]);
    }
    holds_.push_back({hold, memory_.copy_of("ways left", ways_left),
                      memory_.copy_of("launch velocities", velocities)});
  }
  outline_.holds = memory_.copy_of("holds", holds_);
}

Trouble Excursion::take_leg(int steps, const std::vector<WallPlan>& walls,
                            const std::vector<PlainForce>& forces) {
  Memory::upload(walls, outline_.wall_plans);
  Memory::upload(forces, outline_.forces);
  launch(scene_.data(), outline_, {steps_taken_, steps});
  steps_taken_ += steps;
  Memory::download(scene_, &outline_);
  return static_cast<Trouble>(outline_.status.trouble);
}

std::int64_t Excursion::come_home() {
  const std::int64_t lost = fetch_particles();
  if (home_.pair_forces != nullptr) fetch_pairs();
  for (std::size_t k = 0; k < walls_.size(); ++k) fetch(walls_[k], home_.walls[k]);
  for (std::size_t k = 0; k < holds_.size(); ++k) {
    Memory::download(holds_[k].ways_left, home_.holds[k].ways_left.data());
  }
  return lost;
}

std::int64_t Excursion::fetch_particles() {
  Particles& host = home_.particles;
  const ParticleArrays& arrays = outline_.particles;
  Memory::download(arrays.spheres, host.sphere.data());
  Memory::download(arrays.motions, host.motion.data());
  Memory::download(arrays.spins, host.spin.data());
  Memory::download(arrays.loads, host.load.data());
  Memory::download(arrays.images, host.image.data());
  const Index before = host.count();
  for (Index i = 0; i < host.size(); ++i) {
    if (std::isnan(host.sphere[i].radius) && host.in(i, all_particles)) host.remove(i);
  }
  return before - host.count();
}

void Excursion::fetch_pairs() {
  const Pairs& list = outline_.lists[outline_.status.list];
  const std::size_t width = outline_.pair_model.width;
  const std::vector<std::uint8_t> touching = Memory::fetch(list.touching.first(list.count));
  PairList::Contacts contacts{Memory::fetch(list.pairs.first(list.count)),
                              Memory::fetch(list.memory.first(list.count * width))};
  std::size_t kept = 0;
  for (std::size_t slot = 0; slot < touching.size(); ++slot) {
    if (touching[slot] == 0) continue;
    for (std::size_t r = 0; r < width; ++r) {
      contacts.history[kept * width + r] = contacts.history[slot * width + r];
    }
    contacts.pairs[kept++] = contacts.pairs[slot];
  }
  contacts.pairs.resize(kept);
  contacts.history.resize(kept * width);
  home_.pairs.replace_contacts(contacts);
}

/// The contacts get only what the next step reads.
void Excursion::fetch(const WallData& data, const HostWall& host) const {
  const std::vector<std::uint8_t> counts = Memory::fetch(data.counts);
  const std::vector<WallContactState> imprints = Memory::fetch(data.imprints);
  const std::vector<Record> memory = Memory::fetch(data.memory);
  std::vector<WallContact> contacts;
  for (Index i = 0; i < std::ssize(counts); ++i) {
    for (std::size_t k = 0; k < counts[i]; ++k) {
      const std::size_t seat = static_cast<std::size_t>(i) * data.seats + k;
      contacts.push_back({.imprint = imprints[seat], .particle = i, .id = home_.particles.id[i]});
      std::copy_n(memory.data() + seat * data.model.width, data.model.width,
                  contacts.back().history.begin());
    }
  }
  host.wall->replace_contacts(contacts);
  if (data.servo == nullptr) return;
  const ServoLoop loop = Memory::fetch(std::span(data.servo, 1))[0];
  host.mesh->servo()->state() = loop.state;
  host.mesh->place(loop.body);
}

}  // namespace scree::device
