-- The tables of camel-collect, format 2, for MariaDB and MySQL 8. schema.sql says what each holds.
-- Run on the tables of format 1, this script migrates them.

CREATE TABLE IF NOT EXISTS collect_key (
    id        BINARY(16) PRIMARY KEY,
    collector VARCHAR(500) NOT NULL,
    layout    VARCHAR(20) NOT NULL,
    version   BIGINT NOT NULL,
    wake_at   BIGINT NOT NULL,
    opened_at BIGINT,
    state     LONGBLOB NOT NULL,
    INDEX collect_key_wake (collector, layout, wake_at),
    INDEX collect_key_age (collector, layout, opened_at, id)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS collect_entry (
    set_id     BINARY(16) NOT NULL,
    slot       BIGINT NOT NULL,
    arrived_at BIGINT NOT NULL,
    content    LONGBLOB NOT NULL,
    PRIMARY KEY (set_id, slot)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC;

CREATE TABLE IF NOT EXISTS collect_closed (
    id           BINARY(16) PRIMARY KEY,
    collector    VARCHAR(500) NOT NULL,
    closed_at    BIGINT NOT NULL,
    available_at BIGINT,
    claim        BIGINT NOT NULL,
    attempts     INTEGER NOT NULL,
    last_error   TEXT,
    manifest     LONGBLOB NOT NULL,
    INDEX collect_closed_available (collector, available_at)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS collect_node (
    id          BINARY(16) PRIMARY KEY,
    collector   VARCHAR(500) NOT NULL,
    layout      VARCHAR(20) NOT NULL,
    definition  MEDIUMTEXT NOT NULL,
    alive_until BIGINT NOT NULL,
    last_commit BIGINT
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS collect_origin (
    id        BINARY(16) PRIMARY KEY,
    log_id    BIGINT NOT NULL,
    place     BIGINT NOT NULL,
    marks     VARCHAR(256) NOT NULL,
    INDEX collect_origin_place (log_id, place)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS collect_format (
    version INTEGER PRIMARY KEY
) ENGINE = InnoDB;
INSERT IGNORE INTO collect_format (version) VALUES (2);
DELETE FROM collect_format WHERE version < 2;
