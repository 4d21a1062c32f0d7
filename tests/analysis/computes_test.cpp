#include <numbers>

#include "particles/new_particle.hpp"
#include "support/lattice_sandbox.hpp"

namespace scree {
namespace {

using testing::HasSubstr;

class Computes : public LatticeSandbox {
 protected:
  /// Five moving spheres, of which the first two touch.
  void five() {
    reset();
    run(R"(units si
        boundary p p p
        region box block -1 1 -1 1 -1 1
        create_box 2 box
        timestep 1e-5
        fix m1 all property/global youngsModulus peratomtype 1e7 1e7
        fix m2 all property/global poissonsRatio peratomtype 0.3 0.3
        fix m3 all property/global coefficientRestitution peratomtypepair 2 .5 .5 .5 .5
        fix m4 all property/global coefficientFriction peratomtypepair 2 .5 .5 .5 .5
        pair_style gran model hertz tangential history
        create_atoms 1 single 0 0 0
        create_atoms 2 single 0.19 0 0
        create_atoms 1 single 0 0.21 0.05
        create_atoms 2 single 0.1 0.1 0.25
        create_atoms 1 single 0.95 0.5 -0.3
        set group all diameter 0.2 density 2500
        set atom 4 diameter 0.1 density 2500
        set atom 1 vx 1 omegaz 30
        set atom 2 vy 2
        set atom 3 vz -1 vx 0.5
        set atom 5 vx 3
        group one type 1
        group two type 2
        fix move all nve/sphere)");
  }

  std::vector<double> of_each(const std::string& name, const std::string& column = "") {
    std::vector<double> values;
    for (int id = 1; id <= 5; ++id)
      values.push_back(value(fmt::format("{}[{}]{}", name, id, column)));
    return values;
  }

  void expect(const std::string& formula, double expected, double share = 1e-9) {
    EXPECT_NEAR(value(formula), expected, share * std::abs(expected)) << formula;
  }

  void crystal(const std::string& lattice) {
    start("p p p");
    run("lattice " + lattice + R"(
        create_atoms 1 box
        set group all diameter 0.3 density 2500)");
  }
};

TEST_F(Computes, AListFunctionTakesATableThatNeedsContacts) {
  start();
  add_sphere({0, 0, 0}, 0.01);
  add_sphere({0.0199, 0, 0}, 0.01);
  run(R"(pair_style gran model hertz
         pair_coeff * *
         set group all mol 1
         compute stress all pressure
         compute normal all slice 1 4 1 c_stress
         compute touching all contact/atom
         compute sums all atom/molecule c_touching
         variable largest equal max(c_normal)
         variable contacts equal sum(c_sums)
         thermo_style custom step v_largest v_contacts
         run 0)");
  EXPECT_GT(value("v_largest"), 0);
  EXPECT_EQ(value("v_largest"), value("c_stress[1]"));
  EXPECT_EQ(value("v_contacts"), 2);
}

TEST_F(Computes, AnErrorSaysHowACalculationIsRead) {
  five();
  EXPECT_THAT(error_of("calculate average id height quantity z \n print $(c_height)"),
              testing::HasSubstr("read as id_height"));
}

using Each = std::vector<double>;

// The numbers in the next four tests are those of LIGGGHTS 3.8.0.
TEST_F(Computes, OfWholeGroupsAreThoseOfLiggghts) {
  five();
  run(R"(compute g all gyration
         compute t all temp
         compute t1 one temp
         compute r all reduce max x vx y replace 2 1
         compute s all slice 2 5 1 c_g
         compute s2 all slice update_on_run_end yes 1 6 2 c_g
         compute pe all pe/atom
         compute sum all reduce sum c_pe
         calculate gyration id size
         calculate kinetic_temperature id heat particle_group one
         calculate maximum id front quantity x also {vx, id}
         calculate slice id part quantities {id_size} start 2 stop 5
         run 0)");
  expect("c_g", 0.4606618786);
  expect("c_g[1]", 0.1497814509);
  expect("c_g[4]", 0.06651827365);
  expect("c_g[6]", -0.02377226814);
  expect("c_t", 9.639033565e23);
  expect("c_t[1]", 107.337749);
  expect("c_t1", 1.422152493e24);
  expect("c_r[1]", 0.95);
  expect("c_r[2]", 3);
  expect("c_r[3]", 0.5);
  expect("sum(c_s)", 0.0409219 + 0.021506 + 0.0665183, 1e-6);
  expect("sum(c_s2)", 0.149781 + 0.021506, 1e-5);
  EXPECT_EQ(value("c_sum"), 0);
  expect("gyration(all)", 0.46066187859555357);
  expect("angmom(all,z)", -10.425962286231583);
  expect("inertia(all,xx)", 2.6966923606268747);
  expect("inertia(all,xy)", -2.8733831474469556);
  expect("inertia(all,yz)", 1.026888265355209);
  expect("omega(all,z)", -0.05203712362189794);

  EXPECT_EQ(value("id_size.xy"), value("c_g[4]"));
  EXPECT_EQ(value("id_heat"), value("c_t1"));
  EXPECT_EQ(value("id_front.vx"), 3);
  EXPECT_EQ(value("id_front.id"), 5);
  EXPECT_EQ(value("id_part[3]"), value("c_g[4]"));
  run("compute_modify t extra 0");
  expect("c_t", 9.639033565e23 * 12 / 15);
}

TEST_F(Computes, OfNeighboursAreThoseOfLiggghts) {
  five();
  run(R"(compute near all coord/atom 0.26
         compute mix all coord/atom 0.26 mix yes
         compute types all coord/atom 0.26 1 2*
         compute close all contact/atom skin 0.02
         compute chain all cluster/atom 0.195
         calculate neighbor_count id others cutoff 0.26 mix yes
         calculate contact_count id gap skin 0.02
         calculate cluster id touching
         run 0)");
  EXPECT_EQ(of_each("c_near"), (Each{2, 1, 2, 1, 0}));
  EXPECT_EQ(of_each("c_mix"), (Each{1, 1, 1, 1, 0}));
  EXPECT_EQ(of_each("c_types", "[1]"), (Each{1, 1, 1, 1, 0}));
  EXPECT_EQ(of_each("c_types", "[2]"), (Each{1, 0, 1, 0, 0}));
  EXPECT_EQ(of_each("c_close"), (Each{2, 1, 1, 0, 0}));
  EXPECT_EQ(of_each("c_chain"), (Each{1, 1, 3, 4, 5}));
  EXPECT_EQ(of_each("id_others"), of_each("c_mix"));
  EXPECT_EQ(of_each("id_gap"), of_each("c_close"));
  EXPECT_EQ(of_each("id_touching"), of_each("c_chain"));
  // The last sphere reaches the first only through the periodic face, or not at all.
  run("compute far all cluster/atom 1.2 \n compute long all coord/atom 2.5");
  EXPECT_EQ(of_each("c_far"), (Each{1, 1, 1, 1, 1}));
  EXPECT_THAT(error_of("print $(c_long[1])"), HasSubstr("exceeds the length of the periodic box"));
}

TEST_F(Computes, CorrelationsAndSpreadsAreThoseOfLiggghts) {
  five();
  run(R"(variable s equal step
         variable q equal step*step
         fix c all ave/correlate 2 3 10 v_s v_q type auto/upper file c.txt
         fix sp all ave/spatial 10 1 10 x lower 0.5 vx vy std 1 3 std.txt
         calculate correlation id k scalars {s, q} lags 3 type auto/upper sample_every_time 2e-5 &
           write_every_time 1e-4
         run 14
         run 6)");
  EXPECT_THAT(read("c.txt"), testing::EndsWith(R"(10 3
1 0 6 36.6667 300 2610.67
2 2 5 32 272 1868.8
3 4 4 26 232 1192
20 3
1 0 6 236.667 3900 66610.7
2 2 5 232 3952 61068.8
3 4 4 226 3992 55592
)"));
  EXPECT_THAT(read("c.txt"), HasSubstr("# Index TimeDelta Ncount v_s*v_s v_s*v_q v_q*v_q\n"));
  EXPECT_THAT(read("std.txt"), HasSubstr("\n20 5 4 4 2 0 1 1 1 0.9 3 2.1 0.4 0 0.4\n"));
  expect("id_k[3][1]", 4e-5);
  expect("id_k[3][4]", 3992);
}

TEST_F(Computes, DisplacementsCanLeaveOutTheDrift) {
  five();
  run(R"(compute msd all msd com yes
         group free id 3 5
         compute odd free msd/nongauss
         calculate mean_squared_displacement id spread com yes
         calculate displacement id moved
         calculate sum id total quantities {id_moved.x, id_moved[3]}
         run 20)");
  expect("c_msd[4]", 8.321254312e-8, 1e-4);
  EXPECT_EQ(value("id_spread.total"), value("c_msd[4]"));
  // Two spheres fly freely, with squared speeds of 1.25 and 9.
  expect("c_odd[1]", 4e-8 * (1.25 + 9) / 2);
  expect("c_odd[3]", 0.6 * 2 * (1.25 * 1.25 + 81) / (10.25 * 10.25) - 1, 1e-7);
  expect("id_total[2]", -2e-4);
}

TEST_F(Computes, TheForceBetweenGroupsIsThatOfTheirContacts) {
  five();
  run(R"(compute push one group/group two
         compute self all group/group all
         calculate group_force id back particle_group two other_group one
         compute pairs all pair/gran/local id delta
         compute deepest all reduce max c_pairs[2] c_pairs[4] replace 1 2
         run 0)");
  EXPECT_LT(value("c_push[1]"), -1000);
  expect("c_push[1]", value("fx[1]"), 1e-6);
  expect("c_push[2]", value("fy[1]"), 1e-6);
  EXPECT_EQ(value("id_back.x"), -value("c_push[1]"));
  EXPECT_EQ(value("c_self[1]"), 0);
  expect("torque(all,z)", 0.19 * value("fy[2]"));
  EXPECT_EQ(value("c_deepest[1]"), 2);
  EXPECT_THAT(error_of("compute bad all reduce sum x y replace 1 2"), HasSubstr("min or max"));
  EXPECT_THAT(error_of("compute bad all reduce max x c_pairs[1] replace 1 2"),
              HasSubstr("same rows"));
}

TEST_F(Computes, GranularTemperatureAndMeanMixingFollowTheirDefinitions) {
  five();
  run(R"(compute t one temp/granular
         calculate mixing_index id mixed
         compute plain all temp
         compute p all pressure plain
         compute q all pressure thermo_temp
         run 0)");
  // The velocities of three equal spheres are (1, 0, 0), (0.5, 0, -1) and (3, 0, 0).
  expect("c_t", ((0.25 + 1 + 2.25) / 3 + 2.0 / 9) / 3);
  expect("id_mixed[1][1]", (3.95 / 3) / ((3.95 + 1.19 + 1.1 / 8) / 4.125));
  EXPECT_EQ(value("c_p"), value("c_q"));
  EXPECT_THAT(error_of("compute r all pressure t"), HasSubstr("no compute temp"));
}

TEST_F(Computes, TellCrystalsApart) {
  const std::array<std::tuple<const char*, double, double>, 2> crystals{
      {{"fcc", 0.427, 1}, {"bcc", 0.6, 3}}};
  for (const auto& [name, cutoff, kind] : crystals) {
    crystal(fmt::format("{} 0.5 origin 0.1 0.1 0.1", name));
    run(fmt::format(R"(compute kind all cna/atom {0}
        calculate crystal_structure id same cutoff {0}
        calculate centrosymmetry id skew neighbors {1}
        calculate minimum id least quantities {{c_kind, id_same}}
        calculate maximum id most quantities {{c_kind, id_skew}})",
                    cutoff, name));
    EXPECT_EQ(value("id_least[1]"), kind);
    EXPECT_EQ(value("id_least[2]"), kind);
    EXPECT_EQ(value("id_most[1]"), kind);
    EXPECT_LT(value("id_most[2]"), 1e-25);
  }
  // Each of the four opposite pairs of a displaced sphere is off by twice its displacement.
  run("group first id 1 \n displace_atoms first move 0.005 0 0 \n compute skew all centro/atom "
      "bcc");
  expect("c_skew[1]", 4 * 0.01 * 0.01);

  // A sphere and twelve around it: hexagonal close packing, and an icosahedron.
  const double golden = std::numbers::phi;
  for (const int kind : {2, 4}) {
    start();
    add_sphere({}, 0.01);
    for (int k = 0; k < 12; ++k) {
      const double angle = k < 6 ? k * pi / 3 : pi / 6 + k * 2 * pi / 3;
      const double ring = k < 6 ? 1 : std::numbers::inv_sqrt3;
      const double height = std::copysign(std::sqrt(1 - ring * ring), 8.5 - k);
      Vec3 corner{};
      corner[k % 3] = k % 2 == 0 ? 1 : -1;
      corner[(k + 1) % 3] = k < 6 ? golden : -golden;
      add_sphere(0.1 * (kind == 2 ? Vec3{ring * std::cos(angle), ring * std::sin(angle), height}
                                  : unit_or_zero(corner)),
                 0.01);
    }
    run("compute kind all cna/atom 0.12");
    EXPECT_EQ(value("c_kind[1]"), kind);
    EXPECT_EQ(value("c_kind[2]"), 5);
  }
}

TEST_F(Computes, HaveARowForEachClump) {
  start("p p p");
  run(R"(fix rod all particletemplate/multisphere 1 density constant 2500 nspheres 2 &
           spheres 0 0 0 0.02  0.1 0 0 0.02
         fix rods all particledistribution/discrete 2 1 rod 1
         compute centre all com/molecule
         compute size all gyration/molecule
         compute inertia all inertia/molecule
         compute ids all property/molecule mol count
         calculate clump_sum id masses quantities {mass, radius}
         fix pack all insert/pack seed 3 distributiontemplate rods region box insert_every once &
           particles_in_region 30 orientation random vel constant 100 0 0
         fix rigid all multisphere
         run 1
         compute moved all msd/molecule
         fix table all ave/time 100 1 100 c_ids c_size mode vector file table.txt
         variable start equal $(c_centre[30][1])
         run 999)");
  // Half of them have crossed a periodic face.
  expect("min(c_size)", 0.05);
  expect("max(c_size)", 0.05);
  expect("c_size[30]", 0.05);
  expect("c_centre[30][1]-v_start", 0.999);
  expect("min(c_moved[4])", 0.999 * 0.999);
  expect("max(c_moved[1])", 0.999 * 0.999);
  expect("sum(id_masses[1])", value("mass(all)"));
  expect("c_inertia[7][1]+c_inertia[7][2]+c_inertia[7][3]", 2 * value("id_masses[7][1]") * 0.0025);
  EXPECT_EQ(value("c_ids[31][1]"), 0);
  EXPECT_THAT(read("table.txt"), HasSubstr("1000 30\n1 1 2 0.05\n2 3 2 0.05\n"));
}

// The numbers are those of LAMMPS, with Voro++.
TEST_F(Computes, RadicalVoronoiCellsFillATiltedBox) {
  five();
  run(R"(change_box all boundary p f p triclinic xz final 0.4
         variable r atom radius
         compute cells all voronoi/atom radius v_r surface two
         calculate voronoi id few particle_group two only_group yes)");
  const auto are = [](const std::vector<double>& numbers) {
    return testing::Pointwise(testing::DoubleNear(1e-10), numbers);
  };
  EXPECT_THAT(of_each("c_cells", "[1]"),
              are({1.42531815137, 1.49453968869, 0.84884201566, 1.86670643065, 2.36459371363}));
  EXPECT_THAT(of_each("c_cells", "[2]"), are({9, 11, 8, 16, 12}));
  EXPECT_THAT(of_each("c_cells", "[3]"),
              are({4.44642900294, 2.13245669275, 1.77031626203, 2.32261898003, 4.61408537129}));
  expect("id_few[2][1]+id_few[4][1]", 8);
}

TEST_F(Computes, VoronoiCellsOfCrystalsAreTheKnownPolyhedra) {
  struct Case {
    const char* lattice;
    double squares, hexagons;
  };
  for (const auto& [lattice, squares, hexagons] :
       {Case{"sc 0.5", 6, 0}, {"fcc 0.5", 12, 0}, {"bcc 0.5", 6, 8}}) {
    crystal(lattice);
    run(R"(compute cells all voronoi/atom edge_histo 5
           compute least all reduce min c_cells[1] c_cells[2]
           compute most all reduce max c_cells[1] c_cells[2])");
    for (const std::string extreme : {"c_least", "c_most"}) {
      expect(extreme + "[1]*atoms", 8);
      expect(extreme + "[2]", squares + hexagons, 0);
    }
    expect("c_cells[4]/atoms", squares, 0);
    expect("c_cells[6]/atoms", hexagons, 0);
  }
}

/// What a kernel makes of a gradient of 1 on a cubic lattice of unit spacing.
double sampled_gradient(bool is_gaussian, double reach) {
  const auto weight = [&](const Vec3& offset) {
    const double q = norm(offset) / reach;
    return is_gaussian ? std::exp(-9 * q * q) : std::pow(1 - q, 4) * (1 + 4 * q);
  };
  double weights = 0;
  double moment = 0;
  for (int k = 0; k < 125; ++k) {
    const auto at = [&](int stride) { return k / stride % 5 - 2; };
    const Vec3 site{1.0 * at(1), 1.0 * at(5), 1.0 * at(25)};
    if (norm(site) >= reach) continue;
    const Vec3 step{0, 1e-5, 0};
    weights += weight(site);
    moment += site.y * (weight(site - step) - weight(site + step)) / 2e-5;
  }
  return moment / weights;
}

TEST_F(Computes, WeightedFieldsMatchThoseOfAUniformSample) {
  for (const char* kernel : {"Gaussian", "Wendland"}) {
    fill();
    run(
        fmt::format("fix fields all continuum/weighted kernel_radius 1.5 kernel_type {} compute "
                    "stress_strain \n run 0",
                    kernel));
    expect("f_stressTensor_[1][1]", -lattice_stress(), 2e-3);
    expect("f_fields[63][9]", -lattice_stress(), 2e-3);
    EXPECT_NEAR(value("f_fields[1][2]"), 0, 1e-6);

    fill("f f f");
    run(fmt::format(R"(variable stream atom 3*y
        velocity all set v_stream 0 0
        calculate particle_fields id rate kernel_radius 0.95 kernel_type {} compute strain)",
                    kernel));
    // On so coarse a lattice, a kernel's gradient falls short of the true one by a few percent.
    const double share = sampled_gradient(kernel[0] == 'G', 0.95 / spacing);
    EXPECT_NEAR(share, 0.96, 0.02);
    expect("id_rate[63][2]", 1.5e-5 * share, 1e-6);
    expect("f_strainTensor_[63][4]", 1.5e-5 * share, 1e-6);
  }
  // A top hat that holds one whole contact.
  five();
  run(R"(velocity all set 0 0 0
         fix fields all continuum/weighted kernel_radius 0.2 compute stress
         run 0)");
  expect("f_fields[1][1]", value("fx[1]") * 0.19 / sphere_volume(0.2), 1e-6);
}

TEST_F(Computes, TheKeywordDialectAveragesOverTimes) {
  five();
  run(R"(variable s equal step
         variable both atom step*id
         calculate gyration id size
         calculate temporal_average id mean scalars {s, size[1]} write_every_time 1e-4 &
           sample_every_time 2e-5 file mean.txt
         calculate temporal_average id all scalars {s} write_every_time 1e-4 sample_every_time 2e-5 &
           running_average yes
         calculate temporal_average id last object s write_every_time 1e-4 sample_every_time 2e-5 &
           moving_average yes window_size 2
         calculate temporal_average id each object both write_every_time 1e-4 sample_every_time 5e-5
         calculate temporal_average id tensor object size write_every_time 1e-4
         calculate spatial_average id layers x lower 0.5 quantities {vx, density/mass} &
           write_every_time 1e-4 sample_every_time 5e-5 file layers.txt
         fix layers2 all ave/spatial 5 2 10 x lower 0.5 vx density/mass
         calculate histogram id speeds quantities {vx} low -0.9 high 3.1 bins 4 write_every_time 1e-4
         calculate histogram id loads contact_property force low 0 high 1e4 write_every_time 1e-4
         compute pair all pair/gran/local force
         compute load all reduce sum c_pair[1] c_pair[2] c_pair[3]
         calculate continuum_fields id smooth width 0.5 cells 1 1 2 write_every_time 1e-4
         fix smooth2 all ave/continuum 10 1 10 width 0.5 cells 1 1 2
         run 13
         run 17)");
  EXPECT_EQ(value("id_mean[1]"), 26);
  EXPECT_EQ(value("id_all"), 16);
  EXPECT_EQ(value("id_last"), 21);
  EXPECT_EQ(value("id_each[2]"), 55);
  EXPECT_EQ(value("id_tensor[6]"), value("id_size.yz"));
  EXPECT_THAT(read("mean.txt"), HasSubstr("# time v_s id_size[1]\n0.0001 6 0.1498"));
  EXPECT_EQ(value("id_layers[3][3]"), value("f_layers2[3][3]"));
  EXPECT_THAT(read("layers.txt"), HasSubstr("\n0.0003 0.75 1 3 "));
  EXPECT_EQ(value("id_speeds[4][2]"), 1);
  expect("id_loads[3]", value("sqrt(c_load[1]^2+c_load[2]^2+c_load[3]^2)"));
  EXPECT_GT(value("id_smooth[1][4]"), 0);
  EXPECT_EQ(value("id_smooth[1][4]"), value("f_smooth2[1][4]"));
}

TEST_F(Computes, AveragesOverTimesFollowAnAutomaticTimeStep) {
  five();
  run(R"(timestep auto max 1e-3
         variable now equal time
         calculate temporal_average id mean scalars {now} write_every_time 0.05 &
           sample_every_time 0.005 file mean.txt
         simulate time 0.16)");
  EXPECT_EQ(std::ranges::count(read("mean.txt"), '\n'), 4);
  EXPECT_NEAR(value("id_mean"), 0.1275, 1e-3);
}

}  // namespace
}  // namespace scree
