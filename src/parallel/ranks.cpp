#include "parallel/ranks.hpp"

#include <algorithm>
#include <map>

#include "base/error.hpp"
#include "parallel/world.hpp"

namespace scree::ranks {
namespace {

/// MPI counts in an `int`.
constexpr std::size_t longest_message = 1U << 30U;

template <class Byte, class Action>
void for_each_part(std::span<Byte> bytes, std::size_t longest, const Action& action) {
  for (std::size_t start = 0; start < bytes.size(); start += longest) {
    action(&bytes[start], static_cast<int>(std::min(longest, bytes.size() - start)));
  }
}

/// Starts one operation through `start(MPI_Request*)`, and waits for it.
template <class Start>
void complete(const Start& start) {
  MPI_Request request = MPI_REQUEST_NULL;
  start(&request);
  wait_for({&request, 1});
}

MPI_Datatype type_of_size(std::size_t bytes) {
  static std::map<std::size_t, MPI_Datatype> types;
  const auto [entry, is_new] = types.try_emplace(bytes);
  if (is_new) {
    MPI_Type_contiguous(static_cast<int>(bytes), MPI_BYTE, &entry->second);
    MPI_Type_commit(&entry->second);
  }
  return entry->second;
}

/// An MPI operation takes no context, but only one reduction is under way at a time.
struct {
  detail::Merge merge_item = nullptr;
  std::size_t item_size = 0;
} reduction;

// NOLINTNEXTLINE(readability-non-const-parameter): MPI fixes the signature
void merge_items(void* from, void* into, int* items, MPI_Datatype* /*type*/) {
  for (std::size_t k = 0; k < *items * reduction.item_size; k += reduction.item_size) {
    reduction.merge_item(static_cast<std::byte*>(into) + k, static_cast<std::byte*>(from) + k);
  }
}

MPI_Op merge_operation() {
  static MPI_Op operation = MPI_OP_NULL;
  if (operation == MPI_OP_NULL) MPI_Op_create(merge_items, 1, &operation);
  return operation;
}

}  // namespace

int count() { return world().size; }
int own() { return world().rank; }

struct Transfer::Requests {
  std::vector<MPI_Request> all;
  /// These come first.
  std::size_t receipts = 0;
};

Transfer::Transfer(std::span<const Outgoing> outgoing, std::span<const Incoming> incoming)
    : requests_(std::make_unique<Requests>()) {
  std::vector<MPI_Request>& requests = requests_->all;
  for (const Incoming& message : incoming) {
    for_each_part(message.bytes, longest_message, [&](std::byte* data, int size) {
      MPI_Irecv(data, size, MPI_BYTE, message.rank, 0, world().work, &requests.emplace_back());
    });
  }
  requests_->receipts = requests.size();
  for (const Outgoing& message : outgoing) {
    for_each_part(message.bytes, longest_message, [&](const std::byte* data, int size) {
      MPI_Isend(data, size, MPI_BYTE, message.rank, 0, world().work, &requests.emplace_back());
    });
  }
}

Transfer::~Transfer() {
  for (MPI_Request& request : std::span(requests_->all).first(requests_->receipts)) {
    if (request != MPI_REQUEST_NULL && mpi_is_running()) MPI_Cancel(&request);
  }
}

void Transfer::complete() {
  if (!requests_->all.empty()) wait_for(requests_->all);
}

void transfer(std::span<const Outgoing> outgoing, std::span<const Incoming> incoming) {
  Transfer(outgoing, incoming).complete();
}

void barrier() {
  if (count() > 1) complete([](MPI_Request* request) { MPI_Ibarrier(world().work, request); });
}

void detail::broadcast(std::span<std::byte> bytes, int from) {
  for_each_part(bytes, longest_message, [&](std::byte* data, int size) {
    complete([&](MPI_Request* request) {
      MPI_Ibcast(data, size, MPI_BYTE, from, world().work, request);
    });
  });
}

void detail::gather(std::span<const std::byte> own, std::span<std::byte> all) {
  const auto size = static_cast<int>(own.size());
  complete([&](MPI_Request* request) {
    MPI_Iallgather(own.data(), size, MPI_BYTE, all.data(), size, MPI_BYTE, world().work, request);
  });
}

void detail::merge(std::span<std::byte> items, std::size_t item_size, Merge merge_item) {
  reduction = {merge_item, item_size};
  for_each_part(items, longest_message / item_size * item_size, [&](std::byte* data, int size) {
    complete([&](MPI_Request* request) {
      MPI_Iallreduce(MPI_IN_PLACE, data, size / static_cast<int>(item_size),
                     type_of_size(item_size), merge_operation(), world().work, request);
    });
  });
}

std::vector<std::uint64_t> detail::transpose(const std::vector<std::uint64_t>& numbers) {
  std::vector<std::uint64_t> received(numbers.size());
  complete([&](MPI_Request* request) {
    MPI_Ialltoall(numbers.data(), 1, MPI_UINT64_T, received.data(), 1, MPI_UINT64_T, world().work,
                  request);
  });
  return received;
}

Tally tally(std::int64_t own_count) {
  const std::vector<std::int64_t> counts = gather(own_count);
  Tally result;
  for (int rank = 0; rank < count(); ++rank) {
    if (rank == own()) result.before = result.total;
    result.total += counts[rank];
  }
  return result;
}

std::vector<MessageBuffer> exchange(std::vector<MessageBuffer> buffers) {
  PerRank<std::byte> messages(count());
  std::ranges::transform(buffers, messages.begin(), &MessageBuffer::release);
  messages = exchange(std::move(messages));
  for (int rank = 0; rank < count(); ++rank)
    buffers[rank] = MessageBuffer(std::move(messages[rank]));
  return buffers;
}

void funnel(std::string_view bytes, const std::function<void(std::string_view)>& consume) {
  const std::vector<std::size_t> sizes = gather(bytes.size());
  // A rank waits for its turn, or the root would have to buffer all the short messages at once.
  std::byte turn{};
  if (!is_root()) {
    transfer({}, std::array{Incoming{0, {&turn, 1}}});
    transfer(std::array{Outgoing{0, std::as_bytes(std::span(bytes))}}, {});
    return;
  }
  consume(bytes);
  for (int rank = 1; rank < count(); ++rank) {
    std::string received(sizes[rank], '\0');
    transfer(std::array{Outgoing{rank, {&turn, 1}}},
             std::array{Incoming{rank, std::as_writable_bytes(std::span(received))}});
    consume(received);
  }
}

void fail_together(const std::function<void()>& action) {
  std::string message;
  Missing missing;
  try {
    action();
  } catch (const Error& error) {
    if (count() == 1) throw;
    message = error.what();
    missing = error.missing();
  }
  const std::vector<char> failed = gather<char>(message.empty() ? 0 : 1);
  const auto first = std::ranges::find(failed, 1);
  if (first == failed.end()) return;
  const auto rank = static_cast<int>(first - failed.begin());
  broadcast(message, rank);
  broadcast(missing.name, rank);
  missing.kind = gather(missing.kind)[rank];
  throw Error(std::move(missing), "{}", message);
}

}  // namespace scree::ranks
