package io.github.camelcollect.internal.collector;

import io.github.camelcollect.internal.engine.Rule;
import io.github.camelcollect.internal.options.Settings;
import io.github.camelcollect.internal.route.plan.CollectorLayout;
import io.github.camelcollect.internal.tracking.Senders;

/** What a collector runs by, from one change of the routes to the next. */
record Setup(CollectorLayout layout, Settings settings, Rule rule, Senders senders) {}
