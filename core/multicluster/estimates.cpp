#include "core/multicluster/estimates.hpp"
