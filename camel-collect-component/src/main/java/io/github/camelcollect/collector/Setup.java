package io.github.camelcollect.collector;

import io.github.camelcollect.engine.Rule;
import io.github.camelcollect.options.Settings;
import io.github.camelcollect.wiring.Layout;
import io.github.camelcollect.wiring.Senders;

/** What a collector runs by, from one change of the routes to the next. */
record Setup(Layout layout, Settings settings, Rule rule, Senders senders) {}
