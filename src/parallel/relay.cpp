#include "parallel/relay.hpp"

#include <exception>

#include "base/error.hpp"
#include "parallel/ranks.hpp"

namespace scree::ranks {
namespace {

void send(int rank, std::span<const std::byte> bytes) {
  transfer(std::array{Outgoing{rank, bytes}}, {});
}

void receive(int rank, std::span<std::byte> bytes) {
  transfer({}, std::array{Incoming{rank, bytes}});
}

/// A piece without its bytes.
struct Label {
  std::size_t table;
  std::uint64_t first_row;
  std::size_t size;
};

template <class Byte>
void wait_for_turn_and_move(const std::vector<Piece<Byte>>& pieces) {
  std::vector<Label> labels;
  labels.reserve(pieces.size());
  for (const auto& [table, first_row, bytes] : pieces) {
    labels.push_back({table, first_row, bytes.size()});
  }
  // Otherwise the root would have to buffer the short messages of all ranks at once.
  std::byte turn{};
  receive(0, {&turn, 1});
  send(0, std::as_bytes(std::span(labels)));
  for (const Piece<Byte>& piece : pieces) {
    if constexpr (std::is_const_v<Byte>) {
      send(0, piece.bytes);
    } else {
      receive(0, piece.bytes);
    }
  }
}

template <class Byte, class Action>
void serve(int rank, std::size_t piece_count, const Action& action) {
  const std::byte turn{};
  send(rank, {&turn, 1});
  std::vector<Label> labels(piece_count);
  receive(rank, std::as_writable_bytes(std::span(labels)));
  std::vector<std::byte> buffer;
  for (const Label& label : labels) {
    buffer.resize(label.size);
    if constexpr (std::is_const_v<Byte>) receive(rank, buffer);
    action(Piece<Byte>{label.table, label.first_row, buffer});
    if constexpr (!std::is_const_v<Byte>) send(rank, buffer);
  }
}

template <class Byte>
void relay(const std::vector<Piece<Byte>>& pieces,
           const std::function<void(const Piece<Byte>&)>& action) {
  const std::vector<std::size_t> piece_counts = gather(pieces.size());
  // The other ranks are in mid-exchange, so an error has to wait for the end of it.
  std::exception_ptr failure;
  const auto attempt = [&](const Piece<Byte>& piece) {
    try {
      if (!failure) action(piece);
    } catch (const Error&) {
      failure = std::current_exception();
    }
  };
  if (is_root()) {
    std::ranges::for_each(pieces, attempt);
    for (int rank = 1; rank < count(); ++rank) serve<Byte>(rank, piece_counts[rank], attempt);
  } else {
    wait_for_turn_and_move(pieces);
  }
  fail_together([&] {
    if (failure) std::rethrow_exception(failure);
  });
}

}  // namespace

void send_to_root(const std::vector<SentPiece>& pieces,
                  const std::function<void(const SentPiece&)>& consume) {
  relay(pieces, consume);
}

void fetch_from_root(const std::vector<FetchedPiece>& pieces,
                     const std::function<void(const FetchedPiece&)>& fill) {
  relay(pieces, fill);
}

}  // namespace scree::ranks
