#include <vtkCellData.h>
#include <vtkDataArray.h>
#include <vtkInformation.h>
#include <vtkMultiBlockDataSet.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkPolyDataReader.h>
#include <vtkSmartPointer.h>
#include <vtkStringArray.h>
#include <vtkUnstructuredGrid.h>
#include <vtkXMLMultiBlockDataReader.h>
#include <vtkXMLPPolyDataReader.h>
#include <vtkXMLPUnstructuredGridReader.h>
#include <vtkXMLPolyDataReader.h>
#include <vtkXMLUnstructuredGridReader.h>

#include "io/vtk/vtk_frame.hpp"
#include "support/sandbox.hpp"
#include "support/shapes.hpp"

namespace scree {
namespace {

template <class Reader>
vtkSmartPointer<vtkDataSet> read_with(const std::string& path) {
  const vtkNew<Reader> reader;
  reader->SetFileName(path.c_str());
  reader->Update();
  return reader->GetOutput();
}

vtkSmartPointer<vtkDataSet> read_vtk(const std::string& path) {
  if (path.ends_with(".pvtp")) return read_with<vtkXMLPPolyDataReader>(path);
  if (path.ends_with(".pvtu")) return read_with<vtkXMLPUnstructuredGridReader>(path);
  if (path.ends_with(".vtp")) return read_with<vtkXMLPolyDataReader>(path);
  if (path.ends_with(".vtu")) return read_with<vtkXMLUnstructuredGridReader>(path);
  return read_with<vtkPolyDataReader>(path);
}

double entry(vtkFieldData* data, const char* name, int row, int component = 0) {
  vtkDataArray* array = data->GetArray(name);
  return array != nullptr ? array->GetComponent(row, component) : std::nan("");
}

/// An ending, and whether the file is binary.
class VtkOutput : public Sandbox,
                  public testing::WithParamInterface<std::tuple<const char*, const char*>> {
 protected:
  VtkOutput() {
    const auto [ending, binary] = GetParam();
    start();
    write_stl("floor.stl", square(0.5));
    add_sphere({0.25, -0.125, 0.009}, 0.01);
    add_sphere({0, 0.5, 0.75}, 0.02, {1, 2, 3});
    run(fmt::format(R"(fix floor all mesh/surface/stress file floor.stl surface_vel 2 0 0
                       fix wall all wall/gran model hertz mesh n_meshes 1 meshes floor
                       variable twice atom 2*radius
                       dump p all custom/vtk 1 p_*.{0} id type type x y z vx vy vz fx radius v_twice
                       dump m all mesh/gran/VTK 1 m_*.{0} stress stresscomponents wear id vel area floor
                       dump_modify p binary {1}
                       dump_modify m binary {1}
                       run 0)",
                    ending, binary));
  }

  static vtkSmartPointer<vtkDataSet> frame(const std::string& stem) {
    return read_vtk(stem + "_0." + std::get<0>(GetParam()));
  }
};

TEST_P(VtkOutput, HoldsParticles) {
  const auto particles = frame("p");
  ASSERT_EQ(particles->GetNumberOfCells(), 2);
  EXPECT_EQ(particles->GetPoint(1)[2], 0.75);
  vtkPointData* data = particles->GetPointData();
  EXPECT_EQ(data->GetNumberOfArrays(), 6);
  EXPECT_EQ(entry(data, "id", 1), 2);
  EXPECT_EQ(entry(data, "v", 1, 2), 3);
  EXPECT_EQ(entry(data, "fx", 1), 0);
  EXPECT_EQ(entry(data, "twice", 1), 0.04);
}

TEST_P(VtkOutput, ALargeFrameGoesThroughInPieces) {
  const auto [ending, binary] = GetParam();
  VtkRows rows{.arrays = {{"id", 1, true}, {"v", 3}}};
  for (int k = 0; k < 25; ++k) {
    rows.values.insert(rows.values.end(), {1.0 * k, 0, -2.0 * k, k < 24 ? k : 5e9, 0.5 * k, 10, 0});
  }
  std::string bytes;
  const std::string path = std::string("large.") + ending;
  write_vtk_frame(
      rows, {vtk_kind(path), std::string(binary) == "yes"},
      [&](std::string_view part) { bytes += part; }, 10);
  write(path, bytes);
  const auto particles = read_vtk(path);
  ASSERT_EQ(particles->GetNumberOfCells(), 25);
  for (int k = 0; k < 25; ++k) {
    EXPECT_EQ(particles->GetCell(k)->GetPointId(0), k);
    EXPECT_EQ(particles->GetPoint(k)[2], -2 * k);
    EXPECT_EQ(entry(particles->GetPointData(), "id", k), k < 24 ? k : 5e9);
    EXPECT_EQ(entry(particles->GetPointData(), "v", k), 0.5 * k);
  }
}

TEST_P(VtkOutput, HoldsMeshes) {
  const auto mesh = frame("m");
  ASSERT_EQ(mesh->GetNumberOfCells(), 2);
  EXPECT_EQ(mesh->GetCellType(0), VTK_TRIANGLE);
  vtkCellData* data = mesh->GetCellData();
  EXPECT_NEAR(entry(data, "normal_stress_average", 0), value("fz[1]") / 0.5, 1e-8);
  EXPECT_NEAR(entry(data, "stress", 0, 2), -value("fz[1]") / 0.5, 1e-8);
  EXPECT_EQ(entry(data, "normal_stress_average", 1), 0);
  EXPECT_EQ(entry(data, "meshid", 1), 1);
  EXPECT_EQ(entry(data, "v", 1), 2);
  EXPECT_EQ(entry(data, "area", 1), 0.5);
}

INSTANTIATE_TEST_SUITE_P(Formats, VtkOutput,
                         testing::Combine(testing::Values("vtk", "vtp", "vtu"),
                                          testing::Values("no", "yes")));

using VtkContacts = Sandbox;

TEST_F(VtkContacts, HoldAComputesColumnsAndAGridHoldsTheirPressure) {
  start();
  add_sphere({-0.5, -0.5, -0.5}, 0.1, {0, 3, 0});
  add_sphere({-0.301, -0.5, -0.5}, 0.1, {0, 1, 0});
  run(R"(pair_style gran model hertz
         compute pairs all pair/gran/local id force delta
         fix grid all ave/euler nevery 1 cell_size_relative 4.5 parallel no
         dump a all local/gran/vtk 1 pairs_*.vtk pairs
         dump b all euler/vtk 1 grid_*.vtk
         run 0)");
  const double force = 4.0 / 3 * test_young * std::sqrt(0.05 * 1e-9);
  const auto pairs = read_vtk("pairs_0.vtk");
  ASSERT_EQ(pairs->GetNumberOfCells(), 1);
  EXPECT_EQ(entry(pairs->GetCellData(), "id2", 0), 2);
  EXPECT_NEAR(entry(pairs->GetCellData(), "force", 0), -force, 1e-6);
  EXPECT_NEAR(entry(pairs->GetCellData(), "delta", 0), 0.001, 1e-9);

  const auto grid = read_vtk("grid_0.vtk");
  ASSERT_EQ(grid->GetNumberOfPoints(), 8);
  EXPECT_NEAR(entry(grid->GetPointData(), "v_avg", 0, 1), 2, 1e-9);
  EXPECT_NEAR(entry(grid->GetPointData(), "volumefraction", 0), 2 * test_mass(0.1) / 2500, 1e-9);
  EXPECT_NEAR(entry(grid->GetPointData(), "pressure", 0), (2 * test_mass(0.1) + 0.199 * force) / 3,
              1e-6);
  EXPECT_EQ(entry(grid->GetPointData(), "volumefraction", 7), 0);
}

TEST(VtkLegacy, NamesEachTypeAndWritesItBigEndian) {
  using namespace std::string_literals;
  using testing::Pair;
  EXPECT_THAT(to_legacy_vtk({.single = true, .values = {-2}}, true), Pair("float", "\xc0\0\0\0"s));
  EXPECT_THAT(to_legacy_vtk({.values = {1}}, true), Pair("double", "\x3f\xf0\0\0\0\0\0\0"s));
  EXPECT_THAT(to_legacy_vtk({.integer = true, .values = {-2}}, true),
              Pair("int", "\xff\xff\xff\xfe"s));
  EXPECT_THAT(to_legacy_vtk({.integer = true, .values = {0x1p32 + 3}}, true),
              Pair("vtktypeint64", "\0\0\0\1\0\0\0\3"s));
  EXPECT_THAT(to_legacy_vtk({.values = {0.25, -3}}, false), Pair("double", "0.25 -3 "));
}

using VtkXml = Sandbox;

TEST_F(VtkXml, HasTheCompressorThatIsAskedForInEveryPiece) {
  VtkRows rows{.arrays = {{"id", 1, true}}};
  for (int k = 0; k < 25; ++k) rows.values.insert(rows.values.end(), {0, 0, 0, 1.0 * k});
  for (const auto& [compressor, name] :
       {std::pair{"none", ""}, {"zlib", "vtkZLib"}, {"lz4", "vtkLZ4"}, {"lzma", "vtkLZMA"}}) {
    std::string bytes;
    write_vtk_frame(
        rows, {VtkKind::xml_polydata, true, compressor},
        [&](std::string_view part) { bytes += part; }, 10);
    EXPECT_EQ(bytes.find(fmt::format("compressor=\"{}", name)) != std::string::npos, *name != '\0');
    write("a.vtp", bytes);
    EXPECT_EQ(entry(read_vtk("a.vtp")->GetPointData(), "id", 24), 24) << compressor;
  }
}

// OVITO shows only the first piece of a file.
TEST_F(VtkXml, IsOnePieceUnlessItIsCompressed) {
  for (const int corners : {1, 2, 3}) {
    for (const int count : {24, 25, 26}) {
      VtkRows rows{.arrays = {{"id", 1, true}, {"a<b"}}, .points_per_cell = corners};
      for (int k = 0; k < count; ++k) {
        rows.values.insert(rows.values.end(), 3 * corners, 0.5 * k);
        rows.values.insert(rows.values.end(), {1.0 * k, k / 7.0});
      }
      for (const bool binary : {false, true}) {
        std::string bytes;
        write_vtk_frame(
            rows, {VtkKind::xml_polydata, binary}, [&](std::string_view part) { bytes += part; },
            10);
        EXPECT_EQ(bytes.find("<Piece"), bytes.rfind("<Piece"));
        write("a.vtp", bytes);
        const auto data = read_vtk("a.vtp");
        ASSERT_EQ(data->GetNumberOfCells(), count);
        EXPECT_EQ(data->GetCell(count - 1)->GetPointId(corners - 1), corners * count - 1);
        EXPECT_EQ(data->GetPoint(corners * count - 1)[2], 0.5 * (count - 1));
        vtkDataSetAttributes* arrays =
            data->GetAttributes(corners == 1 ? vtkDataObject::POINT : vtkDataObject::CELL);
        EXPECT_EQ(entry(arrays, "id", count - 1), count - 1);
        EXPECT_EQ(entry(arrays, "a<b", count - 1), (count - 1) / 7.0);
      }
    }
  }
}

TEST_F(VtkXml, InOnePieceHasTheArraysOfAMeshAtItsCorners) {
  VtkRows rows{.arrays = {{.name = "v", .components = 3, .on_points = true},
                          {.name = "face"},
                          {.name = "wear", .on_points = true}},
               .points_per_cell = 3};
  const int columns = rows.columns();
  for (int k = 0; k < 25 * columns; ++k) rows.values.push_back(k);
  for (const bool binary : {false, true}) {
    std::string bytes;
    write_vtk_frame(
        rows, {VtkKind::xml_polydata, binary}, [&](std::string_view part) { bytes += part; }, 10);
    EXPECT_EQ(bytes.find("<Piece"), bytes.rfind("<Piece"));
    write("a.vtp", bytes);
    const auto mesh = read_vtk("a.vtp");
    ASSERT_EQ(mesh->GetNumberOfPoints(), 75);
    for (int point = 0; point < 75; ++point) {
      const int face = point / 3;
      const int corner = point % 3;
      EXPECT_EQ(entry(mesh->GetPointData(), "v", point, 2), face * columns + 9 + 3 * corner + 2);
      EXPECT_EQ(entry(mesh->GetCellData(), "face", face), face * columns + 18);
      EXPECT_EQ(entry(mesh->GetPointData(), "wear", point), face * columns + 19 + corner);
    }
  }
}

TEST_F(VtkXml, CanBeReadIfTextIsAskedForAndAValueIsInfinite) {
  const VtkRows rows{.arrays = {{"i"}}, .values = {0, 0, 0, infinity, 1, 0, 0, -infinity}};
  for (const std::string path : {"a.vtp", "a.vtu"}) {
    std::string bytes;
    write_vtk_frame(rows, {vtk_kind(path), false, "zlib"},
                    [&](std::string_view part) { bytes += part; });
    EXPECT_EQ(bytes.find("compressor"), std::string::npos);
    write(path, bytes);
    const auto data = read_vtk(path);
    ASSERT_EQ(data->GetNumberOfPoints(), 2);
    EXPECT_EQ(entry(data->GetPointData(), "i", 0), infinity);
    EXPECT_EQ(entry(data->GetPointData(), "i", 1), -infinity);
  }
}

TEST(VtkText, HasTheBytesThatTheLibraryWrites) {
  const std::vector<double> numbers{0,    -0.0,          1,      -1e-7 / 3, 123456.789,
                                    1e11, 99999999999.5, 2e-300, -1e30,     0.1};
  VtkRows rows{.arrays = {{.name = "id", .integer = true}, {.name = "value"}}};
  VtkCells cells{.points_per_cell = 1, .arrays = rows.arrays};
  for (int k = 0; k < 27; ++k) {
    const double x = numbers[k % numbers.size()];
    rows.values.insert(rows.values.end(), {x, 1.0 * k, -x, 7.0 - k, x});
    cells.points.push_back({x, 1.0 * k, -x});
    cells.arrays[0].values.push_back(7.0 - k);
    cells.arrays[1].values.push_back(x);
  }
  const VtkFormat format{VtkKind::legacy, false};
  std::string bytes;
  write_vtk_frame(rows, format, [&](std::string_view part) { bytes += part; });
  EXPECT_EQ(bytes, to_vtk(cells, format));
}

using BlockMap = std::map<std::string, vtkSmartPointer<vtkDataSet>>;

BlockMap read_blocks(const std::string& path) {
  const vtkNew<vtkXMLMultiBlockDataReader> reader;
  reader->SetFileName(path.c_str());
  reader->Update();
  auto* blocks = vtkMultiBlockDataSet::SafeDownCast(reader->GetOutput());
  BlockMap named;
  for (unsigned k = 0; k < blocks->GetNumberOfBlocks(); ++k) {
    named[blocks->GetMetaData(k)->Get(vtkCompositeDataSet::NAME())] =
        vtkDataSet::SafeDownCast(blocks->GetBlock(k));
  }
  return named;
}

/// Two spheres that touch, and one that flies over a turntable.
class VtkStyles : public Sandbox {
 protected:
  VtkStyles() {
    start();
    write_stl("floor.stl", square(0.5));
    add_sphere({0, 0, 0.5}, 0.01);
    add_sphere({0.0199, 0, 0.5}, 0.01);
    add_sphere({0, 0.5, 0.75}, 0.02, {1, 2, 3}, {4, 5, 6});
    run(R"(set atom 3 type 2
           fix move all nve/sphere
           fix floor all mesh/surface file floor.stl surface_ang_vel origin 0 0 0 axis 0 0 1 omega 2
           fix wall all wall/gran model hertz mesh n_meshes 1 meshes floor)");
  }
};

TEST_F(VtkStyles, AtomsHaveTheArraysOfLiggghtsAndANameWithoutAStarHoldsTheLastFrame) {
  run("dump a all atom/vtk 2 last.vtk \n run 2 \n run 3");
  const auto particles = read_vtk("last.vtk");
  ASSERT_EQ(particles->GetNumberOfPoints(), 3);
  EXPECT_NEAR(particles->GetPoint(2)[0], 4e-5, 1e-10);
  vtkPointData* data = particles->GetPointData();
  EXPECT_EQ(entry(data, "radii", 2), 0.02);
  EXPECT_EQ(entry(data, "type", 2), 2);
  EXPECT_NEAR(entry(data, "mass", 2), test_mass(0.02), 1e-11);
  EXPECT_EQ(entry(data, "velocity_lin", 2, 1), 2);
  EXPECT_EQ(entry(data, "velocity_ang", 2, 2), 6);
  EXPECT_GT(entry(data, "force", 1), 0);
}

TEST_F(VtkStyles, PieceListsAndElementsAreReadByVtk) {
  for (const std::string name : {"a.pvtu", "a.pvtp", "a.vtk"}) {
    run(fmt::format(
        "write_dump all custom/vtk {} id element vx vy vz modify element <a> b label mine", name));
    const auto particles = read_vtk(name);
    ASSERT_EQ(particles->GetNumberOfPoints(), 3) << name;
    EXPECT_EQ(entry(particles->GetPointData(), "v", 2, 2), 3);
    auto* words =
        vtkStringArray::SafeDownCast(particles->GetPointData()->GetAbstractArray("element"));
    ASSERT_NE(words, nullptr);
    EXPECT_EQ(words->GetValue(0) + words->GetValue(2), "<a>b");
  }
  EXPECT_THAT(read("a.vtk"), testing::HasSubstr("\nmine\nASCII"));
  run("dump m all mesh/vtk 1 m_*.pvtp area \n run 1");
  EXPECT_EQ(entry(read_vtk("m_1.pvtp")->GetCellData(), "area", 1), 0.5);
}

TEST_F(VtkStyles, TheVelocityOfAMeshMayBeAtItsCorners) {
  run(R"(dump a all mesh/vtk 1 a.vtk output interpolate vel area
         dump b all mesh/vtk 1 b.vtp output original vel aedges
         run 0)");
  for (const char* name : {"a.vtk", "b.vtp"}) {
    const auto mesh = read_vtk(name);
    for (int point = 0; point < 6; ++point) {
      EXPECT_NEAR(entry(mesh->GetPointData(), "v", point, 1), 2 * mesh->GetPoint(point)[0], 1e-9);
    }
  }
  EXPECT_EQ(entry(read_vtk("a.vtk")->GetPointData(), "area", 5), 0.5);
  EXPECT_EQ(entry(read_vtk("b.vtp")->GetCellData(), "active_edges", 1), 2);
}

TEST_F(VtkStyles, BlocksHaveTheNamesOfLiggghts) {
  run(R"(compute pairs all pair/gran/local id force
         dump a all custom/vtm 1 post/a_*.vtm particle_properties id radius meshes all &
           mesh_properties area local_gran pairs write_pvd_file yes write_pv_config yes
         dump_modify a thresh z < 0.6 pad 2
         dump b all mesh/vtm 1 post/b_*.vtm meshes floor mesh_properties nneighs
         run 1)");
  const BlockMap all = read_blocks("post/a_01.vtm");
  EXPECT_EQ(all.size(), 4U);
  EXPECT_EQ(all.at("Particles")->GetNumberOfPoints(), 2);
  EXPECT_EQ(entry(all.at("floor")->GetCellData(), "area", 0), 0.5);
  EXPECT_EQ(all.at("local_gran_pairs")->GetNumberOfCells(), 1);
  EXPECT_EQ(all.at("Domain")->GetBounds()[1], 1);
  EXPECT_THAT(read("post/liggghts_simulation.pvd"),
              testing::HasSubstr(R"(timestep="1e-05" file="a_01.vtm")"));
  EXPECT_THAT(read("post/pv_config.txt"),
              testing::HasSubstr("nmeshes: 1\nnlocalgran: 1\nbbxmin: -1"));
  const BlockMap meshes = read_blocks("post/b_1.vtm");
  EXPECT_EQ(meshes.size(), 1U);
  EXPECT_EQ(entry(meshes.at("floor")->GetCellData(), "nneighs", 0), 1);
  EXPECT_THAT(read("post/b.vtm.series"), testing::HasSubstr("b_1.vtm"));
}

TEST_F(VtkStyles, SnapshotsHoldFieldsAndTheDecomposition) {
  run(R"(fix grid all ave/euler nevery 1 cell_size_relative 25 parallel no
         output_settings write_decomposition yes eulerian_fields {grid} write_particle_bond_network no
         run 0)");
  const BlockMap all = read_blocks("post/dump_particle_0.vtm");
  EXPECT_EQ(entry(all.at("Decomposition")->GetCellData(), "particles", 11), 3);
  vtkDataSet* grid = all.at("Fields_grid");
  const int cells = static_cast<int>(grid->GetNumberOfCells());
  double volume = 0;
  for (int k = 0; k < cells; ++k)
    volume += entry(grid->GetCellData(), "volumefraction", k) * 8 / cells;
  EXPECT_NEAR(volume, 10 * test_mass(0.01) / 2500, 1e-15);
}

TEST_F(VtkStyles, ParticlesAreReadBack) {
  run(R"(output_settings write_every_time 1e-5
         dump a all atom/vtk 1 a_*.vtk
         dump b all custom/vtk 1 b_*.pvtu id type radius density vx vy vz omegax omegay omegaz
         run 2)");
  for (const char* source : {"post/aspherix_simulation.pvd", "a_*.vtk type vtk", "b.pvtu.series"}) {
    SCOPED_TRACE(source);
    start();
    run(fmt::format("read file {} timestep 1", source));
    EXPECT_EQ(value("step"), 1);
    EXPECT_EQ(value("type[3]"), 2);
    EXPECT_TRUE(near(vector("", 3), {1e-5, 0.50002, 0.75003}, 1e-7));
    EXPECT_TRUE(near(vector("omega", 3), {4, 5, 6}, 0));
    EXPECT_NEAR(value("mass[3]"), test_mass(0.02), 1e-11);
  }
}

TEST_F(VtkStyles, TheBoxesOfTheRanksFillTheBoxAndHoldAllParticles) {
  write("job.in", R"(region box block 0 4 0 2 0 1
                     create_box 1 box
                     lattice sc 8
                     create_atoms 1 box
                     set group all diameter 0.1
                     dump d all decomposition/vtk 1 ranks_*.vtk
                     run 0)");
  ASSERT_EQ(scree("-in job.in", {.ranks = 3}).status, 0);
  const auto edges = read_vtk("ranks_0.vtk");
  ASSERT_EQ(edges->GetNumberOfCells(), 36);
  double volume = 0;
  double particles = 0;
  for (int rank = 0; rank < 3; ++rank) {
    Bounds box;
    for (int point = 24 * rank; point < 24 * (rank + 1); ++point) {
      const double* p = edges->GetPoint(point);
      box.include({p[0], p[1], p[2]});
    }
    volume += box.volume();
    EXPECT_EQ(entry(edges->GetCellData(), "rank", 12 * rank), rank);
    particles += entry(edges->GetCellData(), "particles", 12 * rank);
  }
  EXPECT_NEAR(volume, 8, 1e-5);
  EXPECT_EQ(particles, 64);
}

}  // namespace
}  // namespace scree
