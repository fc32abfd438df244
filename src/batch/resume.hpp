// Recognising the work that an earlier run finished.
#pragma once

#include "batch/ledger.hpp"
#include "batch/loader.hpp"

namespace headlight {

/// For each of this shard's products, whether all its files are there and carry the right stamp.
std::vector<std::uint8_t> find_finished(const Plan& plan);

/// Records a finished product as skipped, and still gives its warnings and compares it with its references.
void skip(const Plan& plan, const Product& product, Loader& loader, Ledger& ledger);

}  // namespace headlight
