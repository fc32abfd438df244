// Recognising the work that an earlier run finished.
#pragma once

#include "batch/ledger.hpp"

namespace headlight {

/// For each of this shard's products, whether all its files are there and carry the right stamp.
std::vector<std::uint8_t> find_finished(const Plan& plan);

/// Records a finished product as skipped, and still compares it with its reference.
void skip(const Plan& plan, const Product& product, Ledger& ledger);

}  // namespace headlight
