package io.github.camelcollect.internal.route.model;

import org.apache.camel.Component;

/** Marks the component, under whatever name it is registered. */
public interface CollectorComponent extends Component {}
