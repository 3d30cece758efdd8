package io.github.camelcollect.internal.route.model;

import io.github.camelcollect.internal.engine.WireIds;

/** One collector, for as long as its context runs. It is the same object in every plan. */
public interface CollectorRef {

    String name();

    WireIds wireIds();
}
