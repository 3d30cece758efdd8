-- The tables of camel-collect, format 2, for PostgreSQL and H2. Times are microseconds since the epoch.
-- Run on the tables of format 1, this script migrates them.

-- One row for each key that has an open set or is remembered. The id is a hash of collector, layout and key.
-- The rows with the layout LOG stand for partitions and files, and say how far each has been confirmed.
CREATE TABLE IF NOT EXISTS collect_key (
    id        UUID PRIMARY KEY,
    collector VARCHAR NOT NULL,
    layout    VARCHAR NOT NULL,
    version   BIGINT NOT NULL,
    wake_at   BIGINT NOT NULL,
    opened_at BIGINT,
    state     BYTEA NOT NULL
);
CREATE INDEX IF NOT EXISTS collect_key_wake ON collect_key (collector, layout, wake_at);
CREATE INDEX IF NOT EXISTS collect_key_age ON collect_key (collector, layout, opened_at, id);

-- One row for each message of a large set or a queue, until it has been delivered. A small set has its messages in its own row.
CREATE TABLE IF NOT EXISTS collect_entry (
    set_id     UUID NOT NULL,
    slot       BIGINT NOT NULL,
    arrived_at BIGINT NOT NULL,
    content    BYTEA NOT NULL,
    PRIMARY KEY (set_id, slot)
);

-- One row for each completed set that is not yet delivered. A parked set has no available_at.
CREATE TABLE IF NOT EXISTS collect_closed (
    id           UUID PRIMARY KEY,
    collector    VARCHAR NOT NULL,
    closed_at    BIGINT NOT NULL,
    available_at BIGINT,
    claim        BIGINT NOT NULL,
    attempts     INTEGER NOT NULL,
    last_error   VARCHAR,
    manifest     BYTEA NOT NULL
);
CREATE INDEX IF NOT EXISTS collect_closed_available ON collect_closed (collector, available_at);

-- One row for each running collector, so that nodes notice when they disagree, and can tell whether a commit
-- succeeded when its answer was lost.
CREATE TABLE IF NOT EXISTS collect_node (
    id          UUID PRIMARY KEY,
    collector   VARCHAR NOT NULL,
    layout      VARCHAR NOT NULL,
    definition  VARCHAR NOT NULL,
    alive_until BIGINT NOT NULL,
    last_commit BIGINT
);

-- The messages that their source may give again. A row marks up to 256 neighbours in a partition or a file, and its place is
-- the highest offset among them. A message that goes by an id has a row of its own, where log_id is 0 and the place is the
-- time at which it is forgotten.
CREATE TABLE IF NOT EXISTS collect_origin (
    id        UUID PRIMARY KEY,
    log_id    BIGINT NOT NULL,
    place     BIGINT NOT NULL,
    marks     VARCHAR NOT NULL
);
CREATE INDEX IF NOT EXISTS collect_origin_place ON collect_origin (log_id, place);

CREATE TABLE IF NOT EXISTS collect_format (
    version INTEGER PRIMARY KEY
);
INSERT INTO collect_format (version) SELECT 2 WHERE NOT EXISTS (SELECT 1 FROM collect_format WHERE version >= 2);
DELETE FROM collect_format WHERE version < 2;
