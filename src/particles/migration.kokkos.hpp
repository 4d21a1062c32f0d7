#pragma once

#include "exec/kernels.kokkos.hpp"
#include "exec/rows.hpp"
#include "particles/migration.hpp"
#include "particles/particles.hpp"

namespace scree {

template <class Row>
struct RowLeaves {
  const Row* rows;
  const std::int64_t* destinations;

  KOKKOS_INLINE_FUNCTION bool operator()(Index k) const {
    return rows[k].particle >= 0 && destinations[rows[k].particle] >= 0;
  }
};

template <class Row>
void Migration::pack(const Mirrored<Row>& rows, const Mirrored<Record>* records,
                     std::size_t width) {
  if (leavers_.empty()) return;
  const Executor& exec = particles_.executor();
  const RowLeaves<Row> row_leaves{rows.read(exec), destinations_.read(exec)};
  Mirrored<Index> chosen("rows that leave");
  select(exec, "find rows that leave", rows.count(), row_leaves, chosen);
  std::vector<Record> further(chosen.size() * width);
  if (records != nullptr && !further.empty()) {
    gather_words(exec, records->read(exec), width * words_per<Record>, chosen, further.data());
  }
  std::vector<std::pair<std::vector<Row>, std::vector<Record>>> lists(buffers_.size());
  const Record* next = further.data();
  for (const Row& row : fetch_rows(exec, rows, chosen)) {
    const Leaver& owner = leaver(row.particle);
    auto& [own_rows, own_records] = lists[owner.rank];
    own_rows.emplace_back(row).particle = owner.place;
    own_records.insert(own_records.end(), next, next + width);
    next += width;
  }
  for (std::size_t rank = 0; rank < buffers_.size(); ++rank) {
    if (buffers_[rank].empty()) continue;
    buffers_[rank].put_list(lists[rank].first);
    if (records != nullptr) buffers_[rank].put_list(lists[rank].second);
  }
}

}  // namespace scree
