#pragma once

// Defines every kind in the `Object` variant, which object.hpp only declares.
#include "core/model/accounting.hpp"
#include "core/model/checks.hpp"
#include "core/model/cluster.hpp"
#include "core/model/declaration.hpp"
#include "core/model/devices.hpp"
#include "core/model/job.hpp"
#include "core/model/multikueue.hpp"
#include "core/model/nodes.hpp"
#include "core/model/object.hpp"
#include "core/model/queues.hpp"
#include "core/model/workload.hpp"
