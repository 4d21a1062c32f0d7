#pragma once

#include <string_view>

#include "io/vtk/vtk_dump.hpp"

// Dumps whose rows are the same as text and for ParaView.

namespace scree {

/// A text frame. The `names` are those of its columns.
void write_as_text(const Engine& simulation, const VtkRows& rows, std::string_view names,
                   const ByteSink& sink);

/// `Table` has `static VtkRows rows(simulation, dump)`, which gives this rank's part of them in
/// their final order, the `column_names` of a text file, and the `content` of a series.
template <class Table>
class VtkRowDump : public VtkDump {
 public:
  using VtkDump::VtkDump;

 private:
  [[nodiscard]] SeriesContent content() const final { return Table::content; }
  VtkRows rows(const Engine& simulation) final { return Table::rows(simulation, *this); }
};

template <class Table>
class TextRowDump : public Dump {
 public:
  using Dump::Dump;

 private:
  void write_frame(const Engine& simulation, const ByteSink& sink) final {
    write_as_text(simulation, Table::rows(simulation, *this), Table::column_names, sink);
  }
};

/// By the ending of the file's name.
template <class Table>
std::unique_ptr<Dump> make_row_dump(DumpSettings settings) {
  if (is_vtk_path(settings.path)) return make_vtk_dump<VtkRowDump<Table>>(std::move(settings));
  return std::make_unique<TextRowDump<Table>>(std::move(settings));
}

}  // namespace scree
