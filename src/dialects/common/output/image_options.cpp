#include "dialects/common/output/image_options.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "dialects/common.hpp"
#include "dialects/liggghts/commands.hpp"
#include "io/image/image_dump.hpp"

namespace scree {
namespace {

constexpr const char* no_bonds =
    "Images show no bonds; `dump bonds` writes them for ParaView and `scree render`.";

double number_between(const Value& word, double low, double high) {
  if (word.real() < low || word.real() > high) {
    word.place.fail(fmt::format("<{}> must be from {} to {}", word.name, low, high));
  }
  return word.real();
}

Colour colour_named(const Word& name, const ImageSettings& image) {
  if (image.own_colours.contains(name.text)) return image.own_colours.at(name.text);
  if (named_colours().contains(name.text)) return named_colours().at(name.text);
  name.place.fail(fmt::format("there is no colour '{}'{}", printable(name.text),
                              suggestion(name.text, names_in(named_colours()))));
}

std::pair<int, int> types_named(const Session& session, const Value& word) {
  const int count = session.simulation.setup().type_count;
  auto [first, last] = range_in(word);
  if (word.text.ends_with('*')) last = count;
  if (first < 1 || first > last || last > count) {
    word.place.fail(fmt::format("the types are 1 to {}", count));
  }
  return {static_cast<int>(first), static_cast<int>(last)};
}

void set_type_colours(const Session& session, const Clause& clause, ImageSettings& image) {
  const Value& list = clause["colors"];
  std::string names = list.text;
  std::ranges::replace(names, '/', ' ');
  std::vector<Colour> colours;
  for (const std::string_view name : split_words(names)) {
    colours.push_back(colour_named({std::string(name), list.place}, image));
  }
  if (colours.empty()) list.place.fail("this names no colour");
  const auto [first, last] = types_named(session, clause["types"]);
  for (int type = first; type <= last; ++type) {
    image.type_colours[type] = colours[(type - first) % colours.size()];
  }
}

double map_value(const Value& word) {
  if (word.text == "min") return -infinity;
  return word.text == "max" ? infinity : word.real();
}

void check_entries(const Clause& clause, const ColourMap& map) {
  const std::vector<ColourMap::Entry>& entries = map.entries;
  if (map.kind == ColourMap::Kind::sequential) {
    if (map.bin_width <= 0) clause["delta"].place.fail("the width of the bins must be positive");
  } else if (map.kind == ColourMap::Kind::discrete) {
    if (entries.back().low != -infinity || entries.back().high != infinity) {
      clause.values.back().place.fail("the last entry must be from 'min' to 'max'");
    }
  } else if (entries.front().low != -infinity || entries.back().low != infinity ||
             std::ranges::adjacent_find(entries, std::greater_equal(), &ColourMap::Entry::low) !=
                 entries.end()) {
    clause["count"].place.fail("the entries' values must rise from 'min' to 'max'");
  }
}

ColourMap colour_map_from(const Clause& clause, const ImageSettings& image) {
  const std::string& style = clause["style"].text;
  ColourMap map{.is_fractional = style[1] == 'f', .bin_width = clause["delta"].real()};
  if (clause["low"].text != "min") map.low = clause["low"].real();
  if (clause["high"].text != "max") map.high = clause["high"].real();
  if (map.low.value_or(-infinity) >= map.high.value_or(infinity)) {
    clause["high"].place.fail("this must be above the lower end");
  }
  if (style[0] == 'd') map.kind = ColourMap::Kind::discrete;
  if (style[0] == 's') map.kind = ColourMap::Kind::sequential;
  const std::vector<Value> words = clause.list("entry");
  const std::size_t size = words.size() / clause["count"].integer();
  for (std::size_t k = 0; k < words.size(); k += size) {
    map.entries.push_back({size > 1 ? map_value(words[k]) : 0,
                           size > 2 ? map_value(words[k + 1]) : 0,
                           colour_named(words[k + size - 1], image)});
  }
  check_entries(clause, map);
  return map;
}

void change_colours(const Session& session, const Clause& clause, ImageSettings& image) {
  const std::string& key = clause.key;
  if (key == "acolor") set_type_colours(session, clause, image);
  if (key == "amap") image.colour_map = colour_map_from(clause, image);
  if (key == "backcolor") image.lighting.background = colour_named(clause["color"], image);
  if (key == "boxcolor") image.box_colour = colour_named(clause["color"], image);
  if (key == "shiny") image.lighting.shine = number_between(clause["shine"], 0, 1);
  if (key == "color") {
    Colour& colour = image.own_colours[clause["name"].text];
    for (int k = 0; k < 3; ++k) colour[k] = number_between(clause.values[k + 1], 0, 1);
  }
  if (key != "ssao") return;
  image.lighting.occlusion.reset();
  if (!clause["on"].yes()) return;
  image.lighting.occlusion = {clause["seed"].integer(), number_between(clause["strength"], 0, 1)};
}

void change_view(Session& session, const Clause& clause, ImageSettings& image) {
  const std::string& key = clause.key;
  if (key == "size") {
    constexpr int most = ImageSettings::most_pixels_along_a_side;
    image.width = static_cast<int>(number_between(clause["width"], 1, most));
    image.height = static_cast<int>(number_between(clause["height"], 1, most));
  } else if (key == "view") {
    image.theta = session.global_expression(clause["theta"]);
    image.phi = session.global_expression(clause["phi"]);
  } else if (key == "center") {
    image.follows_box = clause["box"].text == "d";
    image.centre = global_vector(session, clause);
  } else if (key == "up") {
    image.up = global_vector(session, clause);
  } else if (key == "zoom") {
    image.zoom = session.global_expression(clause["factor"]);
  } else if (key == "persp" && parse_real(clause["amount"].text) != 0.0) {
    clause.place.fail("'persp' is not supported: images are parallel projections");
  }
}

void change_contents(Session& session, const Clause& clause, ImageDump& dump) {
  const std::string& key = clause.key;
  ImageSettings& image = dump.image();
  const auto thickness = [&] { return clause["on"].yes() ? clause["thickness"].real() : 0; };
  if (key == "atom") image.has_particles = clause["on"].yes();
  if (key == "box") image.box_thickness = thickness();
  if (key == "framerate") image.rates.frames_per_second = number_between(clause["rate"], 0.1, 60);
  if (key == "bitrate") image.rates.kilobits_per_second = number_between(clause["rate"], 1, 1e6);
  if (key == "axes") {
    image.axes_thickness = thickness();
    image.axes_length = clause["length"].real();
  }
  if (key != "adiam") return;
  if (const Value* types = clause.find("types")) {
    const auto [first, last] = types_named(session, *types);
    for (int type = first; type <= last; ++type) {
      image.type_diameters[type] = clause["diameter"].real();
    }
  } else {
    const Value& diameter = clause["diameter"];
    if (parse_real(diameter.text).value_or(1) <= 0) diameter.place.fail("this must be positive");
    dump.settings().columns[1] = {"adiam", session.global_expression(diameter)};
  }
}

Column drawn_column(Session& session, const Value& word) {
  if (word.text == "element") {
    word.place.fail(
        "'element' is not supported: grains are no chemical elements. Use 'type', with "
        "'dump_modify acolor' and 'adiam'");
  }
  if (const std::optional<double> number = parse_real(word.text)) return {word.text, *number};
  return particle_column(session, word);
}

}  // namespace

std::vector<Keyword> image_view_keywords(bool bracketed) {
  const std::string vector = bracketed ? "<x:values>" : "<x:value> <y:value> <z:value>";
  return {
      {"size <width:natural> <height:natural>",
       "The width and height of the image in pixels. By default it is 512 by 512."},
      {"view <theta:value> <phi:value>",
       "The direction from which the box is seen: `theta` is the angle from the z axis, and `phi` "
       "the angle around it, in degrees. By default they are 60 and 30."},
      {"center <box:s|d> " + vector,
       "The point at the centre of the image, in fractions of the box. `s` refers to the box as it "
       "is at this command, and `d` to the box of each frame. By default it is the centre of the "
       "box."},
      {"up " + vector,
       "The direction that points up in the image. By default it is z, or y in two dimensions."},
      {"zoom <factor:value>",
       "The magnification. At the default of 1, the image is twice as high as the longest side of "
       "the box."},
      {"atom <on:yes|no>", "Whether the particles are drawn, as they are by default."},
      {"box <on:yes|no> <thickness:nonnegative>",
       "Whether the edges of the box are drawn, and their thickness as a fraction of its shortest "
       "side. By default they are drawn with the thickness 0.02."},
      {"axes <on:yes|no> <length:nonnegative> <thickness:nonnegative>",
       "Whether the x, y and z axes are drawn, in red, green and blue. `length` is a fraction of "
       "each edge of the box, and `thickness` a fraction of its shortest side. By default they are "
       "not drawn."},
      {"shiny <shine>",
       "The strength of the highlights on the spheres, from 0 to 1. By default it is 1."},
      {"ssao <on:yes|no> <seed:integer> <strength>",
       "Whether ambient occlusion darkens the hollows between particles, with a random `seed` and "
       "a `strength` from 0 to 1. It is off by default."}};
}

std::vector<Keyword> image_change_keywords() {
  const auto map = [](const std::string& styles, const std::string& entries) {
    return fmt::format("amap <low:word> <high:word> <style:{}> <delta> <count:natural> {}", styles,
                       entries);
  };
  return {
      {"acolor <types:word> <colors:word>",
       "Sets the colours of a type, or of a range of types such as `2*4`, in an image that is "
       "coloured by `type`. Several colours, such as `red/blue`, are assigned to the types in "
       "turn."},
      {"adiam <types:word> <diameter:positive>",
       "Sets the drawn diameter of a type, or of a range of types, in an image whose diameters are "
       "given by `type`."},
      {map("ca|cf", "<entry:word**>"),
       "Sets a continuous [colour map](guides/visualising.md#images-and-movies) for the values "
       "from `low` to `high`, which may be `min` and `max`. Each of the `count` entries is a value "
       "and a colour, rising from `min` to `max`, and colours are interpolated between them. The "
       "entries' values are absolute with `ca`, and fractions of the range with `cf`. `delta` is "
       "not used."},
      // Three words for each entry.
      {map("da|df", "<entry:word*> <entry:word**>"),
       "Sets a discrete colour map. Each of the `count` entries is a lower value, an upper value "
       "and a colour, and a particle gets the first entry that contains its value. The last entry "
       "must be from `min` to `max`. The entries' values are absolute with `da`, and fractions of "
       "the range with `df`. `delta` is not used."},
      {map("sa|sf", "<entry:word*>"),
       "Sets a sequential colour map: bins of the width `delta` get the `count` listed colours in "
       "turn. The width is absolute with `sa`, and a fraction of the range with `sf`."},
      {"backcolor <color:word>", "The background colour of the image. By default it is black."},
      {"boxcolor <color:word>",
       "The colour of the box's edges in the image. By default it is yellow."},
      {"color <name:word> <red> <green> <blue>",
       "Defines a colour name for later keywords, from red, green and blue values between 0 and "
       "1."},
      {"framerate <rate>", "The frame rate of a movie, in frames per second. By default it is 24."},
      {"bitrate <rate>", "The bit rate of a movie, in kbit/s. By default it is 2000."},
      refused("<bonds:bcolor|bdiam>", no_bonds)};
}

std::unique_ptr<Dump> make_image_dump(Session& session, const std::vector<Value>& words,
                                      DumpSettings settings) {
  if (words.size() < 2) {
    throw Error(
        "the attributes for the colour and the diameter must follow, as in 'type diameter'");
  }
  settings.columns = {drawn_column(session, words[0]), drawn_column(session, words[1])};
  const Arguments a = parse_keywords(
      "dump " + settings.style,
      image_view_keywords(false) + std::vector<Keyword>{{"adiam <diameter:value>", ""},
                                                        {"persp <amount:value>", ""},
                                                        {"bond none none", no_effect},
                                                        refused("bond", no_bonds)},
      {words.begin() + 2, words.end()});
  auto dump = std::make_unique<ImageDump>(std::move(settings), session.simulation);
  change_image(session, a, *dump);
  return dump;
}

void change_image(Session& session, const Arguments& a, Dump& dump) {
  auto* images = dynamic_cast<ImageDump*>(&dump);
  if (images == nullptr) {
    for (const Keyword& keyword : image_view_keywords(false) + image_change_keywords()) {
      const std::string& key = keyword.pattern.key();
      if (a.has(key)) a.clause(key).place.fail("this is only for images and movies");
    }
    return;
  }
  for (const Clause& clause : a.given) {
    change_view(session, clause, images->image());
    change_colours(session, clause, images->image());
    change_contents(session, clause, *images);
  }
  images->check_view();
}

}  // namespace scree
