#pragma once

#include "dialects/common.hpp"

namespace scree {

struct ParticleKind;

/// Bond types, the making and removal of bonds, and breakage by replacement.
void add_bond_commands(Session& session);
void add_bond_keyword_commands(Session& session);

void add_bond_style_commands(Session& session);
void add_bond_type_command(Session& session);
void add_breakage_fix(Session& session);
void add_breakage_keyword_command(Session& session);
void add_bond_computes(Session& session);
void add_bond_calculations(Session& session);

/// For a command that must meet the bonds which `create_bonds` has asked for.
void make_waiting_bonds(Session& session);
/// For a data file, which cannot hold them.
void warn_of_unwritten_separators(Session& session);

/// Throws unless it is within the limit.
int bond_type_from(const Value& number);
/// For the words after `bond/gran` in `atom_style hybrid`. Returns how many belong to it.
std::size_t take_bond_atom_style(Session& session, std::span<const Value> words);

/// Those of a contact model that belong to `cohesion bond`.
std::vector<Keyword> cohesion_bond_keywords();
void take_cohesion_bond(const Arguments& a, ModelSettings& model);
/// The properties that it reads, for a pair of materials and for one.
std::vector<Keyword> bond_pair_properties();
std::vector<Keyword> bond_own_properties();

/// `bond_type` and `bond_gap`, of a template of bonded spheres.
std::vector<Keyword> bonded_template_keywords();
std::int64_t template_bond_type(const Arguments& a);
/// By the `pairs`, which count from 1, or without those by the gap.
void bond_template(const Arguments& a, const Clause* pairs, ParticleKind& kind, Log& log);

}  // namespace scree
