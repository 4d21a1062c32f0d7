#include "dialects/common/analysis/calculation.hpp"

#include "analysis/group_measures.hpp"
#include "base/text.hpp"
#include "dialects/aspherix/commands.hpp"
#include "dialects/check.hpp"
#include "dialects/common/analysis/particle_outputs.hpp"
#include "dialects/liggghts/commands.hpp"
#include "particles/attributes.hpp"

namespace scree {
namespace {

std::vector<std::string> result_names(const ComputeStyle& style) {
  const std::vector<std::string_view> names = split_words(style.results);
  return {names.begin(), names.end()};
}

auto naming_results(const ComputeStyle& style) {
  return [make = style.make, names = result_names(style)](const Arguments& a, Groups group) {
    Compute compute = make(a, group);
    compute.names = names;
    return compute;
  };
}

void add_all_styles(Session& session, void (*add)(Session&, const ComputeStyle&)) {
  for (const auto styles : {particle_styles, group_styles, structure_styles}) {
    for (const ComputeStyle& style : styles(session)) add(session, style);
  }
}

}  // namespace

std::string help_on_outputs(std::string_view names) {
  if (names.empty()) return "";
  const std::vector<std::string_view> each = split_words(names);
  return fmt::format(
      "\n\n"
      "The outputs `c_ID[1]` to `c_ID[{}]` are, in this order: `{}`.",
      each.size(), join({each.begin(), each.end()}, "`, `"));
}

std::string help_on_results(std::string_view names) {
  if (names.empty()) return "";
  const std::vector<std::string_view> each = split_words(names);
  return fmt::format(
      "\n\n"
      "The results are, in this order: `{}`. A formula reads one by its name, as `id_ID.{}`, or by "
      "its number, as `id_ID[1]`.",
      join({each.begin(), each.end()}, "`, `"), each[0]);
}

void add_as_compute(Session& session, const ComputeStyle& style) {
  if (style.pattern.empty()) return;
  add_compute(session, style.pattern, style.help + help_on_outputs(style.results),
              naming_results(style), style.compute_keywords);
}

void add_as_calculation(Session& session, const ComputeStyle& style) {
  if (style.calculation.empty()) return;
  const auto make = [&session, compute = naming_results(style)](
                        const Arguments& a, const std::string& id, Groups group) {
    // The new one must not take over the fields of the one that it replaces.
    const FixList& fixes = session.simulation.fixes();
    if (fixes.has(id) && fixes.find(id).style == a.name) session.forget(id);
    return std::make_unique<Calculation>(compute(a, group));
  };
  aspherix::add_keyword_fix(
      session, {"calculate " + style.calculation, style.help + help_on_results(style.results),
                std::vector{aspherix::group_keyword()} + style.calculation_keywords,
                Forces::do_not_depend_on_it, make});
}

void add_styles_as_computes(Session& session) { add_all_styles(session, add_as_compute); }
void add_styles_as_calculations(Session& session) { add_all_styles(session, add_as_calculation); }

std::string id_in(const Arguments& a) {
  return a.head.find("ID") != nullptr ? a["ID"].text : aspherix::id_of(a);
}

std::vector<Value> listed_words(const Arguments& a, std::string_view keyword) {
  if (a.has(keyword)) return a.clause(keyword).values;
  std::vector<Value> words = a.head.list("word");
  // Any compute may have this keyword, which means nothing here.
  const auto general = std::ranges::find(words, "update_on_run_end", &Value::text);
  words.erase(general, general + std::min<std::ptrdiff_t>(2, words.end() - general));
  return words;
}

Compute of_components(std::vector<Formula> components) {
  return components.size() == 1 ? Compute{.whole = components[0]}
                                : Compute{.components = std::move(components)};
}

Compute for_members(std::vector<Formula> columns, Groups group) {
  for (Formula& column : columns) {
    column = Formula::binary(Operation::multiply, std::move(column), formula_for_membership(group));
  }
  return of_components(std::move(columns));
}

Formula late(Expression expression) {
  return Formula::deferred([own = std::move(expression)]() mutable {
    own.compile();
    return *own;
  });
}

Compute compute_of_fix(Session& session, const Arguments& a, const std::string& style,
                       std::unique_ptr<Fix> fix) {
  Engine& simulation = session.simulation;
  const std::string id = ObjectId::compute(a["ID"].text).label();
  Compute compute{.names = fix->output_names()};
  simulation.add_fix(id, style, std::move(fix));
  for (std::size_t k = 0; k < compute.names.size(); ++k) {
    compute.components.push_back(Formula::input(
        [&simulation, id, k] { return simulation.fixes().find(id).fix->output(k); }));
  }
  return compute;
}

Compute of_numbers(const Engine& simulation, std::size_t count,
                   const std::function<std::vector<double>()>& work_out) {
  const auto all = remembered(simulation, work_out);
  Compute compute;
  for (std::size_t k = 0; k < count; ++k) {
    compute.components.push_back(Formula::input([all, k] { return (*all())[k]; }));
  }
  if (count == 1) compute.whole = compute.components[0];
  return compute;
}

Compute of_rows(const Engine& simulation, std::size_t columns,
                const std::function<std::vector<double>()>& work_out,
                const std::function<std::size_t()>& count) {
  return {.rows = Compute::Rows{columns, remembered(simulation, work_out), count}};
}

Formula of_particles(const Engine& simulation,
                     const std::function<std::vector<double>()>& work_out) {
  return Formula::particle_input([values = remembered(simulation, work_out)] {
    return [all = values()](Index i) { return (*all)[i]; };
  });
}

std::function<std::vector<double>()> list_reader(const Names& names, const Reference& reference) {
  std::vector<Formula> elements = names.elements(reference);
  const Compute source = names.source(reference.name);
  if (source.rows && (source.components.empty() || !reference.indices.empty())) {
    return [rows = *source.rows, first = reference.indices.empty() ? 0 : reference.indices[0] - 1] {
      const std::shared_ptr all = rows.values();
      std::vector<double> column;
      for (std::size_t k = first; k < all->size(); k += rows.columns) column.push_back((*all)[k]);
      return column;
    };
  }
  return [all = std::move(elements)]() mutable {
    std::vector<double> values(all.size());
    std::ranges::transform(all, values.begin(), &Formula::value);
    return values;
  };
}

std::pair<std::size_t, std::size_t> shape_of_table(Session& session, const Compute& source) {
  if (!source.array.empty()) return {source.array[0].size(), source.array.size()};
  if (source.rows && source.rows->writer != nullptr) {
    throw Error(
        "the rows of this table change from step to step, so they cannot be averaged; write it "
        "with {}",
        source.rows->writer);
  }
  const std::size_t rows = source.rows ? source.rows->count() : 0;
  if (!source.rows || (rows == 0 && !has_skipped_steps(session))) {
    throw Error("this has no rows now, so the size of its table is not known");
  }
  return {std::max<std::size_t>(rows, 1), source.rows->columns};
}

Formula at_extreme_particle(Session& session, const Word& key, const Word& value,
                            const Selection& selection, bool greatest) {
  const Formula ranked = late(particle_column(session, key).value);
  return Formula::input([&simulation = session.simulation, selection,
                         rank = greatest ? ranked : Formula::unary(Operation::negate, ranked),
                         taken = late(particle_column(session, value).value)] {
    return value_at_greatest(rank, taken, simulation.particles(), selection);
  });
}

}  // namespace scree
