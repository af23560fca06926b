BEGIN TRANSACTION;
CREATE TABLE "auth_group" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "name" varchar(150) NOT NULL UNIQUE);
CREATE TABLE "auth_group_permissions" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "group_id" integer NOT NULL REFERENCES "auth_group" ("id") DEFERRABLE INITIALLY DEFERRED, "permission_id" integer NOT NULL REFERENCES "auth_permission" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "auth_permission" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "content_type_id" integer NOT NULL REFERENCES "django_content_type" ("id") DEFERRABLE INITIALLY DEFERRED, "codename" varchar(100) NOT NULL, "name" varchar(255) NOT NULL);
INSERT INTO "auth_permission" VALUES(1,1,'add_quota','Can add quota');
INSERT INTO "auth_permission" VALUES(2,1,'change_quota','Can change quota');
INSERT INTO "auth_permission" VALUES(3,1,'delete_quota','Can delete quota');
INSERT INTO "auth_permission" VALUES(4,1,'view_quota','Can view quota');
INSERT INTO "auth_permission" VALUES(5,2,'add_replay','Can add replay');
INSERT INTO "auth_permission" VALUES(6,2,'change_replay','Can change replay');
INSERT INTO "auth_permission" VALUES(7,2,'delete_replay','Can delete replay');
INSERT INTO "auth_permission" VALUES(8,2,'view_replay','Can view replay');
INSERT INTO "auth_permission" VALUES(9,3,'add_storedtable','Can add stored table');
INSERT INTO "auth_permission" VALUES(10,3,'change_storedtable','Can change stored table');
INSERT INTO "auth_permission" VALUES(11,3,'delete_storedtable','Can delete stored table');
INSERT INTO "auth_permission" VALUES(12,3,'view_storedtable','Can view stored table');
INSERT INTO "auth_permission" VALUES(13,4,'add_seat','Can add seat');
INSERT INTO "auth_permission" VALUES(14,4,'change_seat','Can change seat');
INSERT INTO "auth_permission" VALUES(15,4,'delete_seat','Can delete seat');
INSERT INTO "auth_permission" VALUES(16,4,'view_seat','Can view seat');
INSERT INTO "auth_permission" VALUES(17,5,'add_worker','Can add worker');
INSERT INTO "auth_permission" VALUES(18,5,'change_worker','Can change worker');
INSERT INTO "auth_permission" VALUES(19,5,'delete_worker','Can delete worker');
INSERT INTO "auth_permission" VALUES(20,5,'view_worker','Can view worker');
INSERT INTO "auth_permission" VALUES(21,6,'add_room','Can add room');
INSERT INTO "auth_permission" VALUES(22,6,'change_room','Can change room');
INSERT INTO "auth_permission" VALUES(23,6,'delete_room','Can delete room');
INSERT INTO "auth_permission" VALUES(24,6,'view_room','Can view room');
INSERT INTO "auth_permission" VALUES(25,7,'add_handover','Can add handover');
INSERT INTO "auth_permission" VALUES(26,7,'change_handover','Can change handover');
INSERT INTO "auth_permission" VALUES(27,7,'delete_handover','Can delete handover');
INSERT INTO "auth_permission" VALUES(28,7,'view_handover','Can view handover');
INSERT INTO "auth_permission" VALUES(29,8,'add_connection','Can add connection');
INSERT INTO "auth_permission" VALUES(30,8,'change_connection','Can change connection');
INSERT INTO "auth_permission" VALUES(31,8,'delete_connection','Can delete connection');
INSERT INTO "auth_permission" VALUES(32,8,'view_connection','Can view connection');
INSERT INTO "auth_permission" VALUES(33,9,'add_seeker','Can add seeker');
INSERT INTO "auth_permission" VALUES(34,9,'change_seeker','Can change seeker');
INSERT INTO "auth_permission" VALUES(35,9,'delete_seeker','Can delete seeker');
INSERT INTO "auth_permission" VALUES(36,9,'view_seeker','Can view seeker');
INSERT INTO "auth_permission" VALUES(37,10,'add_saveslot','Can add save slot');
INSERT INTO "auth_permission" VALUES(38,10,'change_saveslot','Can change save slot');
INSERT INTO "auth_permission" VALUES(39,10,'delete_saveslot','Can delete save slot');
INSERT INTO "auth_permission" VALUES(40,10,'view_saveslot','Can view save slot');
INSERT INTO "auth_permission" VALUES(41,11,'add_logentry','Can add log entry');
INSERT INTO "auth_permission" VALUES(42,11,'change_logentry','Can change log entry');
INSERT INTO "auth_permission" VALUES(43,11,'delete_logentry','Can delete log entry');
INSERT INTO "auth_permission" VALUES(44,11,'view_logentry','Can view log entry');
INSERT INTO "auth_permission" VALUES(45,12,'add_permission','Can add permission');
INSERT INTO "auth_permission" VALUES(46,12,'change_permission','Can change permission');
INSERT INTO "auth_permission" VALUES(47,12,'delete_permission','Can delete permission');
INSERT INTO "auth_permission" VALUES(48,12,'view_permission','Can view permission');
INSERT INTO "auth_permission" VALUES(49,13,'add_group','Can add group');
INSERT INTO "auth_permission" VALUES(50,13,'change_group','Can change group');
INSERT INTO "auth_permission" VALUES(51,13,'delete_group','Can delete group');
INSERT INTO "auth_permission" VALUES(52,13,'view_group','Can view group');
INSERT INTO "auth_permission" VALUES(53,14,'add_user','Can add user');
INSERT INTO "auth_permission" VALUES(54,14,'change_user','Can change user');
INSERT INTO "auth_permission" VALUES(55,14,'delete_user','Can delete user');
INSERT INTO "auth_permission" VALUES(56,14,'view_user','Can view user');
INSERT INTO "auth_permission" VALUES(57,15,'add_contenttype','Can add content type');
INSERT INTO "auth_permission" VALUES(58,15,'change_contenttype','Can change content type');
INSERT INTO "auth_permission" VALUES(59,15,'delete_contenttype','Can delete content type');
INSERT INTO "auth_permission" VALUES(60,15,'view_contenttype','Can view content type');
INSERT INTO "auth_permission" VALUES(61,16,'add_session','Can add session');
INSERT INTO "auth_permission" VALUES(62,16,'change_session','Can change session');
INSERT INTO "auth_permission" VALUES(63,16,'delete_session','Can delete session');
INSERT INTO "auth_permission" VALUES(64,16,'view_session','Can view session');
CREATE TABLE "auth_user" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "password" varchar(128) NOT NULL, "last_login" datetime NULL, "is_superuser" bool NOT NULL, "username" varchar(150) NOT NULL UNIQUE, "last_name" varchar(150) NOT NULL, "email" varchar(254) NOT NULL, "is_staff" bool NOT NULL, "is_active" bool NOT NULL, "date_joined" datetime NOT NULL, "first_name" varchar(150) NOT NULL);
CREATE TABLE "auth_user_groups" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "user_id" integer NOT NULL REFERENCES "auth_user" ("id") DEFERRABLE INITIALLY DEFERRED, "group_id" integer NOT NULL REFERENCES "auth_group" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "auth_user_user_permissions" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "user_id" integer NOT NULL REFERENCES "auth_user" ("id") DEFERRABLE INITIALLY DEFERRED, "permission_id" integer NOT NULL REFERENCES "auth_permission" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "django_admin_log" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "object_id" text NULL, "object_repr" varchar(200) NOT NULL, "action_flag" smallint unsigned NOT NULL CHECK ("action_flag" >= 0), "change_message" text NOT NULL, "content_type_id" integer NULL REFERENCES "django_content_type" ("id") DEFERRABLE INITIALLY DEFERRED, "user_id" integer NOT NULL REFERENCES "auth_user" ("id") DEFERRABLE INITIALLY DEFERRED, "action_time" datetime NOT NULL);
CREATE TABLE "django_content_type" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "app_label" varchar(100) NOT NULL, "model" varchar(100) NOT NULL);
INSERT INTO "django_content_type" VALUES(1,'games','quota');
INSERT INTO "django_content_type" VALUES(2,'games','replay');
INSERT INTO "django_content_type" VALUES(3,'games','storedtable');
INSERT INTO "django_content_type" VALUES(4,'games','seat');
INSERT INTO "django_content_type" VALUES(5,'games','worker');
INSERT INTO "django_content_type" VALUES(6,'games','room');
INSERT INTO "django_content_type" VALUES(7,'games','handover');
INSERT INTO "django_content_type" VALUES(8,'games','connection');
INSERT INTO "django_content_type" VALUES(9,'games','seeker');
INSERT INTO "django_content_type" VALUES(10,'games','saveslot');
INSERT INTO "django_content_type" VALUES(11,'admin','logentry');
INSERT INTO "django_content_type" VALUES(12,'auth','permission');
INSERT INTO "django_content_type" VALUES(13,'auth','group');
INSERT INTO "django_content_type" VALUES(14,'auth','user');
INSERT INTO "django_content_type" VALUES(15,'contenttypes','contenttype');
INSERT INTO "django_content_type" VALUES(16,'sessions','session');
CREATE TABLE "django_migrations" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "app" varchar(255) NOT NULL, "name" varchar(255) NOT NULL, "applied" datetime NOT NULL);
INSERT INTO "django_migrations" VALUES(1,'contenttypes','0001_initial','2026-12-25 17:17:10.724974');
INSERT INTO "django_migrations" VALUES(2,'auth','0001_initial','2026-12-25 17:17:10.753722');
INSERT INTO "django_migrations" VALUES(3,'admin','0001_initial','2026-12-25 17:17:10.773899');
INSERT INTO "django_migrations" VALUES(4,'admin','0002_logentry_remove_auto_add','2026-12-25 17:17:10.792358');
INSERT INTO "django_migrations" VALUES(5,'admin','0003_logentry_add_action_flag_choices','2026-12-25 17:17:10.802898');
INSERT INTO "django_migrations" VALUES(6,'contenttypes','0002_remove_content_type_name','2026-12-25 17:17:10.829945');
INSERT INTO "django_migrations" VALUES(7,'auth','0002_alter_permission_name_max_length','2026-12-25 17:17:10.845161');
INSERT INTO "django_migrations" VALUES(8,'auth','0003_alter_user_email_max_length','2026-12-25 17:17:10.860370');
INSERT INTO "django_migrations" VALUES(9,'auth','0004_alter_user_username_opts','2026-12-25 17:17:10.871734');
INSERT INTO "django_migrations" VALUES(10,'auth','0005_alter_user_last_login_null','2026-12-25 17:17:10.888211');
INSERT INTO "django_migrations" VALUES(11,'auth','0006_require_contenttypes_0002','2026-12-25 17:17:10.889586');
INSERT INTO "django_migrations" VALUES(12,'auth','0007_alter_validators_add_error_messages','2026-12-25 17:17:10.900644');
INSERT INTO "django_migrations" VALUES(13,'auth','0008_alter_user_username_max_length','2026-12-25 17:17:10.917470');
INSERT INTO "django_migrations" VALUES(14,'auth','0009_alter_user_last_name_max_length','2026-12-25 17:17:10.929502');
INSERT INTO "django_migrations" VALUES(15,'auth','0010_alter_group_name_max_length','2026-12-25 17:17:10.941446');
INSERT INTO "django_migrations" VALUES(16,'auth','0011_update_proxy_permissions','2026-12-25 17:17:10.951558');
INSERT INTO "django_migrations" VALUES(17,'auth','0012_alter_user_first_name_max_length','2026-12-25 17:17:10.963890');
INSERT INTO "django_migrations" VALUES(18,'games','0001_initial','2026-12-25 17:17:11.058816');
INSERT INTO "django_migrations" VALUES(19,'sessions','0001_initial','2026-12-25 17:17:11.063069');
CREATE TABLE "django_session" ("session_key" varchar(40) NOT NULL PRIMARY KEY, "session_data" text NOT NULL, "expire_date" datetime NOT NULL);
CREATE TABLE "games_connection" ("id" varchar(64) NOT NULL PRIMARY KEY, "seat" smallint unsigned NULL CHECK ("seat" >= 0), "address" varchar(32) NOT NULL, "table_id" varchar(32) NOT NULL REFERENCES "games_storedtable" ("code") DEFERRABLE INITIALLY DEFERRED, "worker_id" varchar(32) NOT NULL REFERENCES "games_worker" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "games_connection" VALUES('tk65smh335aqlst5.0',0,'885d5512b60996a91332584da0d264cd','ar7mgldhdqqhrtmh','tk65smh335aqlst5');
INSERT INTO "games_connection" VALUES('tk65smh335aqlst5.1',1,'885d5512b60996a91332584da0d264cd','ar7mgldhdqqhrtmh','tk65smh335aqlst5');
INSERT INTO "games_connection" VALUES('tk65smh335aqlst5.2',0,'885d5512b60996a91332584da0d264cd','tjxs5rcv363e7mby','tk65smh335aqlst5');
INSERT INTO "games_connection" VALUES('tk65smh335aqlst5.3',1,'885d5512b60996a91332584da0d264cd','tjxs5rcv363e7mby','tk65smh335aqlst5');
INSERT INTO "games_connection" VALUES('tk65smh335aqlst5.4',0,'885d5512b60996a91332584da0d264cd','xhuabz34rvjkgjif','tk65smh335aqlst5');
INSERT INTO "games_connection" VALUES('tk65smh335aqlst5.5',0,'885d5512b60996a91332584da0d264cd','bcwjujxvuawrcasi','tk65smh335aqlst5');
INSERT INTO "games_connection" VALUES('tk65smh335aqlst5.6',0,'885d5512b60996a91332584da0d264cd','vbke2dwbo3xyfsms','tk65smh335aqlst5');
INSERT INTO "games_connection" VALUES('tk65smh335aqlst5.7',0,'885d5512b60996a91332584da0d264cd','figzafb7beybmjhr','tk65smh335aqlst5');
INSERT INTO "games_connection" VALUES('tk65smh335aqlst5.8',1,'885d5512b60996a91332584da0d264cd','figzafb7beybmjhr','tk65smh335aqlst5');
INSERT INTO "games_connection" VALUES('tk65smh335aqlst5.9',0,'885d5512b60996a91332584da0d264cd','c5bm423aa2c7h7hj','tk65smh335aqlst5');
INSERT INTO "games_connection" VALUES('tk65smh335aqlst5.10',1,'885d5512b60996a91332584da0d264cd','c5bm423aa2c7h7hj','tk65smh335aqlst5');
CREATE TABLE "games_handover" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "token" varchar(64) NOT NULL UNIQUE, "expires_at" datetime NOT NULL, "seat_id" bigint NOT NULL UNIQUE REFERENCES "games_seat" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "games_quota" ("name" varchar(64) NOT NULL PRIMARY KEY, "used" integer NOT NULL, "resets_at" datetime NOT NULL);
INSERT INTO "games_quota" VALUES('cleanup ',1,'2026-12-25 18:17:13.463736');
CREATE TABLE "games_replay" ("id" varchar(32) NOT NULL PRIMARY KEY, "format" smallint unsigned NOT NULL CHECK ("format" >= 0), "record" text NOT NULL, "mode" varchar(8) NOT NULL, "level" varchar(8) NOT NULL, "day" varchar(10) NOT NULL, "first_browser" varchar(64) NOT NULL, "second_browser" varchar(64) NOT NULL, "finished_at" datetime NOT NULL, "figures" text NOT NULL CHECK ((JSON_VALID("figures") OR "figures" IS NULL)));
INSERT INTO "games_replay" VALUES('xtnqwvvykis46zsq',1,'KS8C9DKDKC 4D4HQD2DJS 5HQCQHQS3H2H8HJC4S7D6SAC3CJDTD 5D3D8S6H7SAS2CAHAD6D9HTH5C3S2S TC 9C JH7C5STS7H 4C9S6CKH8D
1 0 8C 1
2 0 9D 0
3 0 TD 0
4 0 JD 0
5 1 QD 0
6 0 KS 0
7 0 AC 0
8 0 7D 1
8 0 6S 1
9 0 KD 0
10 0 flip
11 0 8H 0
12 0 flip
12 0 JC 0
13 0 flip
14 0 4S 0
15 0 3H 0
16 0 2H 0
17 0 3C 0
17 0 5H 1
18 1 4D 0
19 1 3S 0
20 1 4H 0
21 1 5C 0
22 0 flip
23 1 TH 1
24 1 9H 1
25 1 6D 0
25 0 flip
26 0 QH 0
27 0 KC 0
28 0 QS 0
29 1 JS 0
30 0 QC 0','online','','','6c35804c29913e2d70110064458f01b0adefee84902e895c0ecb943f74275858','b385756c886fdd6087bd1bc95fefb27908b16b3db1ade6a612bba8a3d96d6144','2026-12-25 17:17:13.789580','[]');
CREATE TABLE "games_room" ("storedtable_ptr_id" varchar(32) NOT NULL PRIMARY KEY REFERENCES "games_storedtable" ("code") DEFERRABLE INITIALLY DEFERRED, "strangers" bool NOT NULL);
INSERT INTO "games_room" VALUES('ar7mgldhdqqhrtmh',0);
INSERT INTO "games_room" VALUES('tjxs5rcv363e7mby',0);
INSERT INTO "games_room" VALUES('figzafb7beybmjhr',1);
INSERT INTO "games_room" VALUES('c5bm423aa2c7h7hj',0);
CREATE TABLE "games_saveslot" ("storedtable_ptr_id" varchar(32) NOT NULL PRIMARY KEY REFERENCES "games_storedtable" ("code") DEFERRABLE INITIALLY DEFERRED, "browser" varchar(64) NOT NULL, "mode" varchar(8) NOT NULL, "day" varchar(10) NOT NULL, CONSTRAINT "one_slot_per_mode" UNIQUE ("browser", "mode", "day"));
INSERT INTO "games_saveslot" VALUES('xhuabz34rvjkgjif','e803867e0512de812155c9932173c7ca793f444fe9aebf248d8a7b438c39bf51','local','');
INSERT INTO "games_saveslot" VALUES('bcwjujxvuawrcasi','e803867e0512de812155c9932173c7ca793f444fe9aebf248d8a7b438c39bf51','computer','');
INSERT INTO "games_saveslot" VALUES('vbke2dwbo3xyfsms','e803867e0512de812155c9932173c7ca793f444fe9aebf248d8a7b438c39bf51','computer','2026-12-25');
CREATE TABLE "games_seat" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "number" smallint unsigned NOT NULL CHECK ("number" >= 0), "browser" varchar(64) NOT NULL, "room_id" varchar(32) NOT NULL REFERENCES "games_room" ("storedtable_ptr_id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_holder_per_seat" UNIQUE ("room_id", "number"), CONSTRAINT "one_seat_per_holder" UNIQUE ("room_id", "browser"), CONSTRAINT "two_seats" CHECK ("number" <= 1));
INSERT INTO "games_seat" VALUES(1,0,'6c35804c29913e2d70110064458f01b0adefee84902e895c0ecb943f74275858','ar7mgldhdqqhrtmh');
INSERT INTO "games_seat" VALUES(2,1,'b385756c886fdd6087bd1bc95fefb27908b16b3db1ade6a612bba8a3d96d6144','ar7mgldhdqqhrtmh');
INSERT INTO "games_seat" VALUES(3,0,'08fdb4e7bbb34e03cf92ac1428cbd749d22058811869c0317c31fb5a12f768bb','tjxs5rcv363e7mby');
INSERT INTO "games_seat" VALUES(4,1,'77fa856ae8f04a9f12c2c882782bae3cf734111d725e98fd2b0c9ba5e8f935f3','tjxs5rcv363e7mby');
INSERT INTO "games_seat" VALUES(5,0,'5d8c1bd31aedcf51731e4f30ba6bfc04ec162d8e36082cbd2926862ef06e5adb','figzafb7beybmjhr');
INSERT INTO "games_seat" VALUES(6,1,'29ebba5dcef8cfb4fe0103a02c4526e8132ddd7d94be26befc368c6cbdc509f1','figzafb7beybmjhr');
INSERT INTO "games_seat" VALUES(7,0,'b8a7a305856f8d463f89d0ee16a88d2e5b00735a2a287f571d807f4278a2a560','c5bm423aa2c7h7hj');
INSERT INTO "games_seat" VALUES(8,1,'a1d4916902f5e874e4fa7780e2a084cf9bdebb33afb369b7585c7e305f5deb29','c5bm423aa2c7h7hj');
CREATE TABLE "games_seeker" ("browser" varchar(64) NOT NULL PRIMARY KEY, "since" datetime NOT NULL, "seen_at" datetime NOT NULL, "room_id" varchar(32) NULL REFERENCES "games_room" ("storedtable_ptr_id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "games_storedtable" ("code" varchar(32) NOT NULL PRIMARY KEY, "state" text NOT NULL, "seq" bigint NOT NULL, "epoch" integer NOT NULL, "played" bool NOT NULL, "created_at" datetime NOT NULL, "last_active" datetime NOT NULL);
INSERT INTO "games_storedtable" VALUES('ar7mgldhdqqhrtmh','{"format":1,"table":{"mode":"online","position":{"hands":[[null,null,null,null,null],["AD","AH","2S","2D","2C"]],"decks":[[],["5D","3D","8S","6H","7S","AS"]],"centre":[["TC","9D","TD","JD","QD","KS","AC","KD","7H","8H","TS","JC","5S","4S","3H","2H","3C","4D","3S","4H","5C","7C","6D","JH","QH","KC","QS","JS","QC"],["9C","8C","7D","6S","8D","KH","6C","5H","9S","TH","9H","4C"]],"reserves":[[],[]]},"record":"KS8C9DKDKC 4D4HQD2DJS 5HQCQHQS3H2H8HJC4S7D6SAC3CJDTD 5D3D8S6H7SAS2CAHAD6D9HTH5C3S2S TC 9C JH7C5STS7H 4C9S6CKH8D\n1 0 8C 1\n2 0 9D 0\n3 0 TD 0\n4 0 JD 0\n5 1 QD 0\n6 0 KS 0\n7 0 AC 0\n8 0 7D 1\n8 0 6S 1\n9 0 KD 0\n10 0 flip\n11 0 8H 0\n12 0 flip\n12 0 JC 0\n13 0 flip\n14 0 4S 0\n15 0 3H 0\n16 0 2H 0\n17 0 3C 0\n17 0 5H 1\n18 1 4D 0\n19 1 3S 0\n20 1 4H 0\n21 1 5C 0\n22 0 flip\n23 1 TH 1\n24 1 9H 1\n25 1 6D 0\n25 0 flip\n26 0 QH 0\n27 0 KC 0\n28 0 QS 0\n29 1 JS 0\n30 0 QC 0","sitters":[{"connection":"tk65smh335aqlst5.0","browser":"6c35804c29913e2d70110064458f01b0adefee84902e895c0ecb943f74275858","ready":true,"ever_ready":true,"tenancy":1},{"connection":"tk65smh335aqlst5.1","browser":"b385756c886fdd6087bd1bc95fefb27908b16b3db1ade6a612bba8a3d96d6144","ready":true,"ever_ready":true,"tenancy":2}],"phase":"finished","flips":5,"clock":30,"clock_at":1798219033789,"last":{"type":"play","seat":0,"card":"QC","pile":0},"played":true}}',38,0,1,'2026-12-25 17:17:13.695504','2026-12-25 17:17:13');
INSERT INTO "games_storedtable" VALUES('tjxs5rcv363e7mby','{"format":1,"table":{"mode":"online","position":{"hands":[["5S","TC","8D","KD","2H"],["AH","AD","JD","KS","TS"]],"decks":[["7C","2S","JS","5H","9C","TD","3S","7S"],["6S","TH","QS","QD","JH","6D","6H","9S","QC","7H","QH","JC","5C","6C"]],"centre":[["8H","7D","AC","KH","AS","2C","3C","4D"],["4C","3H","4H","KC"]],"reserves":[["8S","4S","2D","5D"],["9D","3D","8C","9H"]]},"record":"3HTC4D2C2H 7DADJDKSTS 7C2SJS5H9CTD3S7S8D5SKD3CASKH4H 6STHQSQDJH6D6H9SQC7HQHJC5C6CAH 8H 4C 8S4S2D5DAC 9D3D8C9HKC\n3 0 3H 1\n4 0 4H 1\n5 1 7D 0\n6 0 flip\n8 0 KH 0\n9 0 AS 0\n9 0 2C 0\n10 0 3C 0\n11 0 4D 0","sitters":[{"connection":"tk65smh335aqlst5.2","browser":"08fdb4e7bbb34e03cf92ac1428cbd749d22058811869c0317c31fb5a12f768bb","ready":true,"ever_ready":true,"tenancy":3},{"connection":"tk65smh335aqlst5.3","browser":"77fa856ae8f04a9f12c2c882782bae3cf734111d725e98fd2b0c9ba5e8f935f3","ready":true,"ever_ready":true,"tenancy":4}],"phase":"playing","flips":1,"clock":11,"clock_at":1798219033909,"last":{"type":"play","seat":0,"card":"4D","pile":0},"played":true}}',13,0,1,'2026-12-25 17:17:13.852202','2026-12-25 17:17:13');
INSERT INTO "games_storedtable" VALUES('xhuabz34rvjkgjif','{"format":1,"table":{"mode":"local","position":{"hands":[["5S","8D","TH","7C","2C"],["4C","4D","2H","2S","3S"]],"decks":[["5D","JD","8S","3C","5C","JS","KH","5H","6D","AD","8H","9C","6S"],["3D","TD","4H","2D","KD","6C","QH","QC","QD","AS","9S","7S","3H","8C","AC"]],"centre":[["QS"],["9H","TS","9D"]],"reserves":[["7H","AH","KC","7D","TC"],["JC","6H","JH","KS","4S"]]},"record":"9DTSTH7C2C 4C4D2H2S3S 5DJD8S3C5CJSKH5H6DAD8H9C6S5S8D 3DTD4H2DKD6CQHQCQDAS9S7S3H8CAC QS 9H 7HAHKC7DTC JC6HJHKS4S\n1 0 TS 1\n2 0 9D 1","sitters":[{"connection":"tk65smh335aqlst5.4","browser":"e803867e0512de812155c9932173c7ca793f444fe9aebf248d8a7b438c39bf51","ever_ready":true},{"ever_ready":true}],"phase":"paused","clock":4,"clock_at":1798219033960,"last":{"type":"pause","seat":0},"played":true}}',5,0,1,'2026-12-25 17:17:13.949939','2026-12-25 17:17:14.002462');
INSERT INTO "games_storedtable" VALUES('bcwjujxvuawrcasi','{"format":1,"table":{"mode":"computer","position":{"hands":[["2C","AH","3C","8D","3S"],["7S","3H","4D","AS","TC"]],"decks":[["AC","9H","TD","9D","2D","QH","7H","8S","KC","JD","6C","4S","6H","KS"],["QS","JS","QD","AD","4C","QC","JC","4H","KH","5S","9S","5C","5D","8H","7C"]],"centre":[["JH","TH"],["8C"]],"reserves":[["7D","TS","2H","6S","6D"],["5H","9C","3D","KD","2S"]]},"record":"2CTH3C8D3S 7S3H4DASTC AC9HTD9D2DQH7H8SKCJD6C4S6HKSAH QSJSQDAD4CQCJC4HKH5S9S5C5D8H7C JH 8C 7DTS2H6S6D 5H9C3DKD2S\n1 0 TH 0","sitters":[{"connection":"tk65smh335aqlst5.5","browser":"e803867e0512de812155c9932173c7ca793f444fe9aebf248d8a7b438c39bf51","ever_ready":true},{}],"level":"medium","phase":"paused","clock":2,"clock_at":1798219033986,"last":{"type":"pause","seat":0},"played":true}}',5,0,1,'2026-12-25 17:17:13.975926','2026-12-25 17:17:14.002462');
INSERT INTO "games_storedtable" VALUES('vbke2dwbo3xyfsms','{"format":1,"table":{"mode":"computer","position":{"hands":[["QD","3D","8H","2D","JH"],["3C","5H","AS","AD","6H"]],"decks":[["3H","7H","2S","7S","TC","6D","4S","KH","QH","8D","QS","7D","TH"],["TS","KS","5S","2H","KC","QC","AH","9H","JS","9D","KD","JC","9S","2C","8C"]],"centre":[["6S","5C"],["TD","JD"]],"reserves":[["7C","9C","4H","4C","4D"],["AC","5D","8S","6C","3S"]]},"record":"JD3D8H2DJH 3C5HASAD6H 3H7H2S7STC6D4SKHQH8DQS7DTHQD5C TSKS5S2HKCQCAH9HJS9DKDJC9S2C8C 6S TD 7C9C4H4C4D AC5D8S6C3S\n1 0 JD 1\n2 0 5C 0","sitters":[{"connection":"tk65smh335aqlst5.6","browser":"e803867e0512de812155c9932173c7ca793f444fe9aebf248d8a7b438c39bf51","ever_ready":true},{}],"level":"medium","day":"2026-12-25","phase":"paused","clock":3,"clock_at":1798219034011,"last":{"type":"pause","seat":0},"played":true}}',5,0,1,'2026-12-25 17:17:14.001206','2026-12-25 17:17:14');
INSERT INTO "games_storedtable" VALUES('figzafb7beybmjhr','{"format":1,"table":{"mode":"online","position":{"hands":[["5D","3H","6H","JH","TH"],["3C","4D","4C","8S","AS"]],"decks":[["JD","JS","9D","KD","QS","7H","TC","2H","6D","4H","8D","TD"],["9H","5C","2D","6S","8C","QC","AH","QH","KS","7C","9C","3D","7D","4S","7S"]],"centre":[["3S","2C"],["2S","AD","KC"]],"reserves":[["TS","5H","8H","5S","9S"],["KH","QD","JC","6C","AC"]]},"record":"KCAD6H2CTH 3C4D4C8SAS JDJS9DKDQS7HTC2H6D4H8DTDJH5D3H 9H5C2D6S8CQCAHQHKS7C9C3D7D4S7S 3S 2S TS5H8H5S9S KHQDJC6CAC\n2 0 AD 1\n4 0 KC 1\n5 0 2C 0","sitters":[{"connection":"tk65smh335aqlst5.7","browser":"5d8c1bd31aedcf51731e4f30ba6bfc04ec162d8e36082cbd2926862ef06e5adb","ready":true,"ever_ready":true,"tenancy":5},{"connection":"tk65smh335aqlst5.8","browser":"29ebba5dcef8cfb4fe0103a02c4526e8132ddd7d94be26befc368c6cbdc509f1","ready":true,"ever_ready":true,"tenancy":6}],"phase":"playing","clock":5,"clock_at":1798219034249,"last":{"type":"play","seat":0,"card":"2C","pile":0},"played":true}}',7,0,1,'2026-12-25 17:17:14.166666','2026-12-25 17:17:14');
INSERT INTO "games_storedtable" VALUES('c5bm423aa2c7h7hj','{"format":1,"table":{"mode":"online","position":{"hands":[["KS","2S","9H","AH","2H"],["6H","2C","4H","5S","JS"]],"decks":[["KH","3S","5C","3D","QS","TC","TD","9S","TH","4D","AS","JH","7S","QH","8S"],["AD","7D","4S","7C","KC","8H","JD","9C","JC","TS","6C","3C","9D","QD","AC"]],"centre":[["7H"],["QC"]],"reserves":[["2D","8D","5D","KD","8C"],["6S","5H","6D","4C","3H"]]},"record":"KS2S9HAH2H 6H2C4H5SJS KH3S5C3DQSTCTD9STH4DASJH7SQH8S AD7D4S7CKC8HJD9CJCTS6C3C9DQDAC 7H QC 2D8D5DKD8C 6S5H6D4C3H","sitters":[{"connection":"tk65smh335aqlst5.9","browser":"b8a7a305856f8d463f89d0ee16a88d2e5b00735a2a287f571d807f4278a2a560","tenancy":7},{"evicted":8}],"last":{"type":"free_seat","seat":0}}}',4,0,0,'2026-12-25 17:17:14.343864','2026-12-25 17:17:14');
CREATE TABLE "games_worker" ("id" varchar(32) NOT NULL PRIMARY KEY, "seen_at" datetime NOT NULL, "counters" text NOT NULL CHECK ((JSON_VALID("counters") OR "counters" IS NULL)));
INSERT INTO "games_worker" VALUES('tk65smh335aqlst5','2026-12-25 17:17:13.461829','{"tables": 0, "sockets": 0, "moves": 0, "commit_seconds": 0.0, "commits": [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]}');
CREATE UNIQUE INDEX "auth_group_permissions_group_id_permission_id_0cd325b0_uniq" ON "auth_group_permissions" ("group_id", "permission_id");
CREATE INDEX "auth_group_permissions_group_id_b120cbf9" ON "auth_group_permissions" ("group_id");
CREATE INDEX "auth_group_permissions_permission_id_84c5c92e" ON "auth_group_permissions" ("permission_id");
CREATE UNIQUE INDEX "auth_user_groups_user_id_group_id_94350c0c_uniq" ON "auth_user_groups" ("user_id", "group_id");
CREATE INDEX "auth_user_groups_user_id_6a12ed8b" ON "auth_user_groups" ("user_id");
CREATE INDEX "auth_user_groups_group_id_97559544" ON "auth_user_groups" ("group_id");
CREATE UNIQUE INDEX "auth_user_user_permissions_user_id_permission_id_14a6b632_uniq" ON "auth_user_user_permissions" ("user_id", "permission_id");
CREATE INDEX "auth_user_user_permissions_user_id_a95ead1b" ON "auth_user_user_permissions" ("user_id");
CREATE INDEX "auth_user_user_permissions_permission_id_1fbb5f2c" ON "auth_user_user_permissions" ("permission_id");
CREATE INDEX "django_admin_log_content_type_id_c4bce8eb" ON "django_admin_log" ("content_type_id");
CREATE INDEX "django_admin_log_user_id_c564eba6" ON "django_admin_log" ("user_id");
CREATE UNIQUE INDEX "django_content_type_app_label_model_76bd3d3b_uniq" ON "django_content_type" ("app_label", "model");
CREATE UNIQUE INDEX "auth_permission_content_type_id_codename_01ab375a_uniq" ON "auth_permission" ("content_type_id", "codename");
CREATE INDEX "auth_permission_content_type_id_2f476e4b" ON "auth_permission" ("content_type_id");
CREATE INDEX "games_replay_first_browser_f1125008" ON "games_replay" ("first_browser");
CREATE INDEX "games_replay_second_browser_53a31a5a" ON "games_replay" ("second_browser");
CREATE INDEX "games_replay_finished_at_39b5ba57" ON "games_replay" ("finished_at");
CREATE INDEX "games_connection_address_1d22bfbe" ON "games_connection" ("address");
CREATE INDEX "games_connection_table_id_1d2568b2" ON "games_connection" ("table_id");
CREATE INDEX "games_connection_worker_id_90ccf7b5" ON "games_connection" ("worker_id");
CREATE INDEX "games_seeker_seen_at_be3d10a6" ON "games_seeker" ("seen_at");
CREATE INDEX "games_seeker_room_id_9f2c9d15" ON "games_seeker" ("room_id");
CREATE INDEX "games_seat_room_id_900df056" ON "games_seat" ("room_id");
CREATE INDEX "django_session_expire_date_a5c62663" ON "django_session" ("expire_date");
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('django_migrations',19);
INSERT INTO "sqlite_sequence" VALUES('django_admin_log',0);
INSERT INTO "sqlite_sequence" VALUES('django_content_type',16);
INSERT INTO "sqlite_sequence" VALUES('auth_permission',64);
INSERT INTO "sqlite_sequence" VALUES('auth_group',0);
INSERT INTO "sqlite_sequence" VALUES('auth_user',0);
INSERT INTO "sqlite_sequence" VALUES('games_seat',8);
COMMIT;
