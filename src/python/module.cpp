// scree._core: the public C++ interface, call for call. The package gives it Python's manners.
// Arrays cross as bytes, so that the module works with any version of NumPy.

#include <cstddef>
#include <utility>

#include <pybind11/functional.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include "python/calls.hpp"
#include "scree/commands.hpp"
#include "scree/simulation.hpp"
#include "scree/version.hpp"

namespace scree::python {
namespace {

namespace py = pybind11;

// arrays.py describes these layouts to NumPy.
static_assert(sizeof(BondInfo) == 19 * sizeof(double));
static_assert(sizeof(ContactInfo) == 17 * sizeof(double) && offsetof(ContactInfo, slides) == 128);
static_assert(sizeof(TriangleInfo) == 16 * sizeof(double));

template <class Item>
py::bytes bytes_of(const std::vector<Item>& items) {
  return {reinterpret_cast<const char*>(items.data()), items.size() * sizeof(Item)};
}

/// Scripts and file names need not be UTF-8.
py::str text_of(std::string_view bytes) {
  return py::bytes(bytes.data(), bytes.size()).attr("decode")("utf-8", "replace");
}

struct Settings {
  std::string folder;
  std::map<std::string, std::vector<std::string>> variables;
  /// Empty for silence.
  std::function<void(py::str)> log;
  std::function<void(RunStatus)> progress;
  std::optional<int> threads;
  bool is_mixed = false;
  SimulationOptions::Loop loop = SimulationOptions::Loop::best;
  /// A Fortran handle.
  std::optional<int> communicator;
};

/// A simulation that Python holds. Only its thread touches it.
class Handle {
 public:
  explicit Handle(Settings settings) : settings_(std::move(settings)) {}
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  /// The package has discarded it by now, unless its thread is gone.
  ~Handle() { std::ignore = simulation_.release(); }

  /// `make` gets the options, and gives the simulation.
  void open(const std::function<Simulation(SimulationOptions)>& make) {
    enter([&] { simulation_ = std::make_unique<Simulation>(make(options())); });
  }

  /// Only on its thread.
  [[nodiscard]] Simulation& simulation() const {
    if (!simulation_) throw SimulationError("the simulation has been closed");
    return *simulation_;
  }

  /// `action` gets the simulation.
  template <class Action>
  auto use(const Action& action) {
    const auto work = [&] { return action(simulation()); };
    if constexpr (std::is_void_v<decltype(work())>) {
      enter(work);
    } else {
      return enter_for(work);
    }
  }

  void close() {
    if (!can_enter()) return;
    enter([&] {
      if (!simulation_) return;
      simulation_->close();
      simulation_.reset();
    });
  }

  /// For one that has failed to close, or to open.
  void discard() {
    if (can_enter()) enter([&] { simulation_.reset(); });
  }

 private:
  SimulationOptions options() {
    using Precision = SimulationOptions::Precision;
    const auto print = [this](std::string_view line) {
      if (!settings_.log) return;
      hand_back([&] {
        const py::gil_scoped_acquire gil;
        settings_.log(text_of(line));
      });
    };
    // Python looks for Ctrl-C as it runs this.
    const auto report = [this](const RunStatus& status) {
      hand_back([&] { settings_.progress(status); });
    };
    return {.communicator = settings_.communicator
                                ? Communicator::from_fortran_handle(*settings_.communicator)
                                : Communicator::world(),
            .folder = settings_.folder,
            .log = print,
            .loop = settings_.loop,
            .threads = settings_.threads,
            .precision = settings_.is_mixed ? Precision::mixed : Precision::all_double,
            .variables = settings_.variables,
            .progress = report};
  }

  Settings settings_;
  std::unique_ptr<Simulation> simulation_;
};

/// For a function of `Simulation` whose arguments and result pybind11 converts by itself.
template <class Result, class... Arguments>
auto method(Result (Simulation::*function)(Arguments...) const) {
  return [function](Handle& handle, Arguments... arguments) {
    return handle.use([&](Simulation& own) { return (own.*function)(arguments...); });
  };
}
template <class Result, class... Arguments>
auto method(Result (Simulation::*function)(Arguments...)) {
  return [function](Handle& handle, Arguments... arguments) {
    return handle.use([&](Simulation& own) { return (own.*function)(arguments...); });
  };
}

/// The same for one that gives an array.
template <class Item, class... Arguments>
auto array_method(std::vector<Item> (Simulation::*function)(Arguments...) const) {
  return [plain = method(function)](Handle& handle, Arguments... arguments) {
    return bytes_of(plain(handle, arguments...));
  };
}

// The translator must run no Python code. An interpreter that exits ends its daemon threads within
// such code, and doing that while an exception is being handled aborts the process.
void bind_errors() {
  static const py::handle type =
      py::object(py::module_::import("scree.errors").attr("SimulationError")).release();
  py::register_exception_translator([](std::exception_ptr failure) {
    try {
      std::rethrow_exception(std::move(failure));
    } catch (const SimulationError& error) {
      const py::object raised = type(text_of(error.what()));
      if (error.line() > 0) {
        raised.attr("file") = text_of(error.file());
        raised.attr("line") = error.line();
      }
      PyErr_SetObject(type.ptr(), raised.ptr());
    }
  });
}

void bind_declarations(py::module_& module) {
  py::class_<SyntaxItem>(module, "SyntaxItem")
      .def_readonly("name", &SyntaxItem::name)
      .def_readonly("choices", &SyntaxItem::choices)
      .def_readonly("brackets", &SyntaxItem::brackets)
      .def_readonly("brackets_are_optional", &SyntaxItem::brackets_are_optional)
      .def_readonly("takes_numbers", &SyntaxItem::takes_numbers)
      .def_readonly("takes_text", &SyntaxItem::takes_text)
      .def_readonly("repeats", &SyntaxItem::repeats);
  py::class_<Syntax>(module, "Syntax")
      .def_readonly("text", &Syntax::text)
      .def_readonly("items", &Syntax::items);
  py::class_<CommandForm>(module, "CommandForm")
      .def_readonly("head", &CommandForm::head)
      .def_readonly("keywords", &CommandForm::keywords);
  py::class_<CommandInfo>(module, "CommandInfo")
      .def_readonly("name", &CommandInfo::name)
      .def_readonly("other_names", &CommandInfo::other_names)
      .def_readonly("help", &CommandInfo::help)
      .def_readonly("forms", &CommandInfo::forms);
  module.def("keyword_commands", keyword_commands);
}

void bind_settings(py::module_& module) {
  using Loop = SimulationOptions::Loop;
  py::enum_<Loop>(module, "Loop")
      .value("best", Loop::best)
      .value("host", Loop::host)
      .value("device", Loop::device);
  py::class_<RunStatus>(module, "RunStatus")
      .def_readonly("step", &RunStatus::step)
      .def_readonly("time", &RunStatus::time)
      .def_readonly("first_step", &RunStatus::first_step)
      .def_readonly("fraction", &RunStatus::fraction);
  py::class_<Settings>(module, "Settings")
      .def(py::init<>())
      .def_readwrite("folder", &Settings::folder)
      .def_readwrite("variables", &Settings::variables)
      .def_readwrite("log", &Settings::log)
      .def_readwrite("progress", &Settings::progress)
      .def_readwrite("threads", &Settings::threads)
      .def_readwrite("is_mixed", &Settings::is_mixed)
      .def_readwrite("loop", &Settings::loop)
      .def_readwrite("communicator", &Settings::communicator);
}

void bind_lifetime(py::class_<Handle>& handle) {
  const auto start = [](Handle& self) {
    self.open([](SimulationOptions options) { return Simulation(std::move(options)); });
  };
  const auto load = [](Handle& self, const std::string& path, bool continues_output) {
    using enum Simulation::Output;
    self.open([&](SimulationOptions options) {
      return Simulation::load(path, std::move(options), continues_output ? continued : anew);
    });
  };
  const auto copy_from = [](Handle& self, const Handle& other) {
    self.open(
        [&](SimulationOptions options) { return other.simulation().copy(std::move(options)); });
  };
  handle.def(py::init<Settings>())
      .def("start", start)
      .def("load", load)
      .def("copy_from", copy_from)
      .def("save",
           [](Handle& self, const std::string& path) { method (&Simulation::save)(self, path); })
      .def("close", &Handle::close)
      .def("discard", &Handle::discard);
}

void bind_running(py::class_<Handle>& handle) {
  const auto advance = [](Handle& self, std::optional<std::int64_t> steps,
                          std::optional<double> time, const std::function<bool()>& until,
                          std::int64_t every) {
    RunEnd end{.steps = steps, .time = time, .every = every};
    if (until) {
      end.until = [&] {
        bool holds = false;
        hand_back([&] { holds = until(); });
        return holds;
      };
    }
    return self.use([&](Simulation& own) { return own.advance(end); });
  };
  const auto add_callback = [](Handle& self, std::int64_t every, std::function<void()> callback) {
    return static_cast<std::uint32_t>(self.use([&](Simulation& own) {
      return own.add_callback(every, [call = std::move(callback)] { hand_back(call); });
    }));
  };
  handle.def("run_script", method(&Simulation::run_script))
      .def("run_file", [](Handle& self,
                          const std::string& path) { method (&Simulation::run_file)(self, path); })
      .def("advance", advance)
      .def("add_callback", add_callback)
      .def("remove_callback",
           [](Handle& self, std::uint32_t id) {
             method (&Simulation::remove_callback)(self, Simulation::CallbackId{id});
           })
      .def("set_time", method(&Simulation::set_time))
      .def("set_variable", method(&Simulation::set_variable))
      .def("set_servo_target", method(&Simulation::set_servo_target))
      .def("set_field", [](Handle& self, const std::string& name, const py::bytes& bytes) {
        const auto raw = static_cast<std::string_view>(bytes);
        std::vector<double> values(raw.size() / sizeof(double));
        raw.copy(reinterpret_cast<char*>(values.data()), values.size() * sizeof(double));
        method (&Simulation::set_field)(self, name, values);
      });
}

void bind_reading(py::class_<Handle>& handle) {
  const auto field = [](Handle& self, const std::string& name) {
    const auto [width, values] = self.use(
        [&](Simulation& own) { return std::pair(own.field_width(name), own.field(name)); });
    return std::pair(width, bytes_of(values));
  };
  const auto outputs = [](Handle& self, const std::string& name) {
    const OutputValues found = method(&Simulation::outputs)(self, name);
    return std::tuple(found.shape, bytes_of(found.values), found.names);
  };
  const auto thermo = [](Handle& self) {
    py::dict columns;
    for (const ThermoColumn& column : method (&Simulation::thermo)(self)) {
      columns[text_of(column.name)] = bytes_of(column.values);
    }
    return columns;
  };
  handle.def("step", method(&Simulation::step))
      .def("time", method(&Simulation::time))
      .def("timestep", method(&Simulation::timestep))
      .def("rank", method(&Simulation::rank))
      .def("rank_count", method(&Simulation::rank_count))
      .def("evaluate", method(&Simulation::evaluate))
      .def("particle_count", method(&Simulation::particle_count))
      .def("field", field)
      .def("field_width", method(&Simulation::field_width))
      .def("outputs", outputs)
      .def("thermo", thermo)
      .def("contacts", array_method(&Simulation::contacts))
      .def("bonds", array_method(&Simulation::bonds))
      .def("walls", method(&Simulation::walls))
      .def("meshes", method(&Simulation::meshes))
      .def("triangles", array_method(&Simulation::triangles));
}

}  // namespace

PYBIND11_MODULE(_core, module) {
  module.attr("version") = std::string(version());
  module.def("can_enter", can_enter);
  module.def("when_idle", when_idle);
  module.def("shut_down", shut_down);
  bind_errors();
  bind_declarations(module);
  bind_settings(module);
  py::class_<Handle> handle(module, "Handle");
  bind_lifetime(handle);
  bind_running(handle);
  bind_reading(handle);
}

}  // namespace scree::python
