BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0001');
CREATE TABLE alert_posts (
	alert_id TEXT NOT NULL, 
	post_key TEXT NOT NULL, 
	dataset TEXT NOT NULL, 
	day DATE NOT NULL, 
	role TEXT NOT NULL, 
	CONSTRAINT pk_alert_posts PRIMARY KEY (alert_id, post_key)
);
INSERT INTO "alert_posts" VALUES('2e4bb2cdf234','d9d1595d316409732d8453c2b2bd9a2a','','0001-01-01','counted');
INSERT INTO "alert_posts" VALUES('796ddce38819','2c366caaf6ee3b81b77d4224515b197c','','2026-02-25','counted');
INSERT INTO "alert_posts" VALUES('796ddce38819','09485e1f365a2b6a8b836b25af9a2805','','2026-02-25','counted');
INSERT INTO "alert_posts" VALUES('796ddce38819','acbf3639eb8744533a073c24cc9e4b52','','2026-02-25','counted');
INSERT INTO "alert_posts" VALUES('796ddce38819','ffd20fc1dd8fbb86cff22beeebcda078','','2026-02-25','counted');
INSERT INTO "alert_posts" VALUES('796ddce38819','8ce6a650bb4ec36ba4eea9b461db17fc','','2026-02-25','counted');
INSERT INTO "alert_posts" VALUES('796ddce38819','3bf587820086721675171739fcaabfed','','2026-02-25','counted');
INSERT INTO "alert_posts" VALUES('796ddce38819','64d869a6a2c79b3d9c925676de86a5c7','','2026-02-25','counted');
INSERT INTO "alert_posts" VALUES('796ddce38819','91928af2d6e4773747408f4c0c201f77','','2026-02-25','counted');
INSERT INTO "alert_posts" VALUES('796ddce38819','b67dc5388d2c228772869c7ab3e72590','','2026-02-25','counted');
CREATE TABLE alerts (
	id TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	dataset TEXT NOT NULL, 
	drug TEXT NOT NULL, 
	concept_id TEXT NOT NULL, 
	concept TEXT, 
	started_at DATETIME, 
	last_at DATETIME, 
	detected_on DATE, 
	observed INTEGER NOT NULL, 
	expected FLOAT, 
	strength FLOAT, 
	posts INTEGER NOT NULL, 
	most_posts INTEGER NOT NULL, 
	sources JSON NOT NULL, 
	one_thread BOOLEAN NOT NULL, 
	changes JSON NOT NULL, 
	withdrawn BOOLEAN NOT NULL, 
	raised_at DATETIME NOT NULL, 
	review TEXT NOT NULL, 
	reviewer TEXT, 
	reason TEXT, 
	reviewed_at DATETIME, 
	revision INTEGER NOT NULL, 
	episode INTEGER NOT NULL, 
	notified_episode INTEGER NOT NULL, 
	failed_attempts INTEGER NOT NULL, 
	next_attempt_at DATETIME, 
	CONSTRAINT pk_alerts PRIMARY KEY (id)
);
INSERT INTO "alerts" VALUES('2e4bb2cdf234','serious','','lamotrigine','C0036572','Convulsion',NULL,NULL,NULL,1,NULL,NULL,1,1,'["bluesky"]',0,'[]',0,'2026-12-25 11:15:43.641375','open',NULL,NULL,NULL,0,1,0,0,NULL);
INSERT INTO "alerts" VALUES('796ddce38819','spike','','sertraline','C0040264','Tinnitus','2026-02-25 12:00:00.000000','2026-02-25 12:00:00.000000','2026-02-25',9,0.06,12.07,9,9,'["bluesky"]',0,'[]',0,'2026-12-25 11:15:43.641375','escalated','kim',NULL,'2026-12-25 11:15:43.824616',1,1,0,0,NULL);
CREATE TABLE audit (
	id INTEGER NOT NULL, 
	at DATETIME NOT NULL, 
	actor TEXT NOT NULL, 
	action TEXT NOT NULL, 
	dataset TEXT NOT NULL, 
	post_key TEXT, 
	alert_id TEXT, 
	"before" JSON, 
	"after" JSON, 
	phrase TEXT, 
	note TEXT, 
	CONSTRAINT pk_audit PRIMARY KEY (id)
);
INSERT INTO "audit" VALUES(1,'2026-12-25 11:15:43.722980','kim','recode','','bb52116bffaf34d7422e0dee4f8c6d1b',NULL,'{"start":23,"end":40,"status":"reported","review":"unreviewed","reason":null,"concept_id":"C0012833","concept":"Dizziness","drugs":["sertraline"],"serious":false}','{"start":23,"end":40,"status":"reported","review":"confirmed","reason":null,"concept_id":"C0042571","concept":"Vertigo","drugs":["sertraline"],"serious":false}','the room spinning','it spins');
INSERT INTO "audit" VALUES(2,'2026-12-25 11:15:43.738463','kim','reject','','bb52116bffaf34d7422e0dee4f8c6d1b',NULL,'{"start":47,"end":57,"status":"reported","review":"unreviewed","reason":null,"concept_id":"C0027497","concept":"Nausea","drugs":["sertraline"],"serious":false}','{"start":47,"end":57,"status":"reported","review":"rejected","reason":"indication","concept_id":"C0027497","concept":"Nausea","drugs":["sertraline"],"serious":false}','queasiness',NULL);
INSERT INTO "audit" VALUES(3,'2026-12-25 11:15:43.755483','kim','confirm','','4bbd55072acbef340b8780c5498f31b4',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "audit" VALUES(4,'2026-12-25 11:15:43.765292','kim','details','','bb52116bffaf34d7422e0dee4f8c6d1b',NULL,NULL,NULL,NULL,'dose: (none) → 50 mg');
INSERT INTO "audit" VALUES(5,'2026-12-25 11:15:43.781145','kim','mute','','46f5bdba69556be0d5ac82cc31e866c4',NULL,'{"muted":false}','{"muted":true,"posts":1}',NULL,NULL);
INSERT INTO "audit" VALUES(6,'2026-12-25 11:15:44.433916','kim','escalate','',NULL,'796ddce38819','{"alert":"Tinnitus with sertraline","review":"open"}','{"alert":"Tinnitus with sertraline","review":"escalated"}',NULL,NULL);
INSERT INTO "audit" VALUES(7,'2026-12-25 11:15:44.476165','kim','forget','',NULL,NULL,NULL,'{"posts":1,"dead_letters":0}',NULL,NULL);
INSERT INTO "audit" VALUES(8,'2026-12-25 11:15:44.550470','kim','forget','',NULL,NULL,NULL,'{"posts":1,"dead_letters":0}',NULL,NULL);
CREATE TABLE case_details (
	post_key TEXT NOT NULL, 
	dose TEXT, 
	onset TEXT, 
	outcome TEXT, 
	CONSTRAINT pk_case_details PRIMARY KEY (post_key)
);
INSERT INTO "case_details" VALUES('bb52116bffaf34d7422e0dee4f8c6d1b','50 mg',NULL,NULL);
CREATE TABLE changed_days (
	dataset TEXT NOT NULL, 
	source TEXT NOT NULL, 
	day DATE NOT NULL, 
	mark BIGINT NOT NULL, 
	CONSTRAINT pk_changed_days PRIMARY KEY (dataset, source, day)
);
INSERT INTO "changed_days" VALUES('','bluesky','2026-02-01',8326353360784863733);
CREATE TABLE daily_counts (
	dataset TEXT NOT NULL, 
	day DATE NOT NULL, 
	source TEXT NOT NULL, 
	drug TEXT NOT NULL, 
	concept_id TEXT NOT NULL, 
	posts INTEGER NOT NULL, 
	people INTEGER NOT NULL, 
	serious INTEGER NOT NULL, 
	CONSTRAINT pk_daily_counts PRIMARY KEY (dataset, day, source, drug, concept_id)
)
 WITHOUT ROWID

;
INSERT INTO "daily_counts" VALUES('','0001-01-01','bluesky','','C0036572',1,1,1);
INSERT INTO "daily_counts" VALUES('','0001-01-01','bluesky','lamotrigine','C0036572',1,1,1);
INSERT INTO "daily_counts" VALUES('','2026-02-01','bluesky','','C0036572',1,1,1);
INSERT INTO "daily_counts" VALUES('','2026-02-01','bluesky','','C0042571',1,1,0);
INSERT INTO "daily_counts" VALUES('','2026-02-01','bluesky','semaglutide','C0036572',1,1,1);
INSERT INTO "daily_counts" VALUES('','2026-02-01','bluesky','sertraline','C0042571',1,1,0);
INSERT INTO "daily_counts" VALUES('','2026-02-25','bluesky','','C0040264',9,9,0);
INSERT INTO "daily_counts" VALUES('','2026-02-25','bluesky','sertraline','C0040264',9,9,0);
CREATE TABLE daily_models (
	dataset TEXT NOT NULL, 
	day DATE NOT NULL, 
	source TEXT NOT NULL, 
	model_set TEXT NOT NULL, 
	CONSTRAINT pk_daily_models PRIMARY KEY (dataset, day, source, model_set)
);
INSERT INTO "daily_models" VALUES('','2026-02-02','bluesky','be794ef126a1');
INSERT INTO "daily_models" VALUES('','2026-02-03','bluesky','be794ef126a1');
INSERT INTO "daily_models" VALUES('','2026-02-04','bluesky','be794ef126a1');
INSERT INTO "daily_models" VALUES('','2026-02-05','bluesky','be794ef126a1');
INSERT INTO "daily_models" VALUES('','2026-02-06','bluesky','be794ef126a1');
INSERT INTO "daily_models" VALUES('','2026-02-07','bluesky','be794ef126a1');
INSERT INTO "daily_models" VALUES('','2026-02-08','bluesky','be794ef126a1');
INSERT INTO "daily_models" VALUES('','2026-02-09','bluesky','be794ef126a1');
INSERT INTO "daily_models" VALUES('','2026-02-10','bluesky','be794ef126a1');
INSERT INTO "daily_models" VALUES('','2026-02-11','bluesky','be794ef126a1');
INSERT INTO "daily_models" VALUES('','2026-02-12','bluesky','be794ef126a1');
INSERT INTO "daily_models" VALUES('','2026-02-13','bluesky','be794ef126a1');
INSERT INTO "daily_models" VALUES('','2026-02-14','bluesky','be794ef126a1');
INSERT INTO "daily_models" VALUES('','2026-02-15','bluesky','be794ef126a1');
INSERT INTO "daily_models" VALUES('','2026-02-16','bluesky','be794ef126a1');
INSERT INTO "daily_models" VALUES('','2026-02-17','bluesky','be794ef126a1');
INSERT INTO "daily_models" VALUES('','2026-02-18','bluesky','be794ef126a1');
INSERT INTO "daily_models" VALUES('','2026-02-19','bluesky','be794ef126a1');
INSERT INTO "daily_models" VALUES('','2026-02-20','bluesky','be794ef126a1');
INSERT INTO "daily_models" VALUES('','2026-02-21','bluesky','be794ef126a1');
INSERT INTO "daily_models" VALUES('','2026-02-22','bluesky','be794ef126a1');
INSERT INTO "daily_models" VALUES('','2026-02-23','bluesky','be794ef126a1');
INSERT INTO "daily_models" VALUES('','2026-02-24','bluesky','be794ef126a1');
INSERT INTO "daily_models" VALUES('','2026-02-25','bluesky','be794ef126a1');
INSERT INTO "daily_models" VALUES('','2026-02-01','bluesky','be794ef126a1');
CREATE TABLE daily_volumes (
	dataset TEXT NOT NULL, 
	day DATE NOT NULL, 
	source TEXT NOT NULL, 
	drug TEXT NOT NULL, 
	posts INTEGER NOT NULL, 
	people INTEGER NOT NULL, 
	CONSTRAINT pk_daily_volumes PRIMARY KEY (dataset, day, source, drug)
)
 WITHOUT ROWID

;
INSERT INTO "daily_volumes" VALUES('','0001-01-01','bluesky','',1,1);
INSERT INTO "daily_volumes" VALUES('','0001-01-01','bluesky','lamotrigine',1,1);
INSERT INTO "daily_volumes" VALUES('','2026-02-01','bluesky','',5,4);
INSERT INTO "daily_volumes" VALUES('','2026-02-01','bluesky','atorvastatin',1,0);
INSERT INTO "daily_volumes" VALUES('','2026-02-01','bluesky','semaglutide',1,1);
INSERT INTO "daily_volumes" VALUES('','2026-02-01','bluesky','sertraline',3,3);
INSERT INTO "daily_volumes" VALUES('','2026-02-02','bluesky','',2,2);
INSERT INTO "daily_volumes" VALUES('','2026-02-02','bluesky','sertraline',2,2);
INSERT INTO "daily_volumes" VALUES('','2026-02-03','bluesky','',2,2);
INSERT INTO "daily_volumes" VALUES('','2026-02-03','bluesky','sertraline',2,2);
INSERT INTO "daily_volumes" VALUES('','2026-02-04','bluesky','',2,2);
INSERT INTO "daily_volumes" VALUES('','2026-02-04','bluesky','sertraline',2,2);
INSERT INTO "daily_volumes" VALUES('','2026-02-05','bluesky','',2,2);
INSERT INTO "daily_volumes" VALUES('','2026-02-05','bluesky','sertraline',2,2);
INSERT INTO "daily_volumes" VALUES('','2026-02-06','bluesky','',2,2);
INSERT INTO "daily_volumes" VALUES('','2026-02-06','bluesky','sertraline',2,2);
INSERT INTO "daily_volumes" VALUES('','2026-02-07','bluesky','',2,2);
INSERT INTO "daily_volumes" VALUES('','2026-02-07','bluesky','sertraline',2,2);
INSERT INTO "daily_volumes" VALUES('','2026-02-08','bluesky','',2,2);
INSERT INTO "daily_volumes" VALUES('','2026-02-08','bluesky','sertraline',2,2);
INSERT INTO "daily_volumes" VALUES('','2026-02-09','bluesky','',2,2);
INSERT INTO "daily_volumes" VALUES('','2026-02-09','bluesky','sertraline',2,2);
INSERT INTO "daily_volumes" VALUES('','2026-02-10','bluesky','',2,2);
INSERT INTO "daily_volumes" VALUES('','2026-02-10','bluesky','sertraline',2,2);
INSERT INTO "daily_volumes" VALUES('','2026-02-11','bluesky','',2,2);
INSERT INTO "daily_volumes" VALUES('','2026-02-11','bluesky','sertraline',2,2);
INSERT INTO "daily_volumes" VALUES('','2026-02-12','bluesky','',2,2);
INSERT INTO "daily_volumes" VALUES('','2026-02-12','bluesky','sertraline',2,2);
INSERT INTO "daily_volumes" VALUES('','2026-02-13','bluesky','',2,2);
INSERT INTO "daily_volumes" VALUES('','2026-02-13','bluesky','sertraline',2,2);
INSERT INTO "daily_volumes" VALUES('','2026-02-14','bluesky','',2,2);
INSERT INTO "daily_volumes" VALUES('','2026-02-14','bluesky','sertraline',2,2);
INSERT INTO "daily_volumes" VALUES('','2026-02-15','bluesky','',2,2);
INSERT INTO "daily_volumes" VALUES('','2026-02-15','bluesky','sertraline',2,2);
INSERT INTO "daily_volumes" VALUES('','2026-02-16','bluesky','',2,2);
INSERT INTO "daily_volumes" VALUES('','2026-02-16','bluesky','sertraline',2,2);
INSERT INTO "daily_volumes" VALUES('','2026-02-17','bluesky','',2,2);
INSERT INTO "daily_volumes" VALUES('','2026-02-17','bluesky','sertraline',2,2);
INSERT INTO "daily_volumes" VALUES('','2026-02-18','bluesky','',2,2);
INSERT INTO "daily_volumes" VALUES('','2026-02-18','bluesky','sertraline',2,2);
INSERT INTO "daily_volumes" VALUES('','2026-02-19','bluesky','',2,2);
INSERT INTO "daily_volumes" VALUES('','2026-02-19','bluesky','sertraline',2,2);
INSERT INTO "daily_volumes" VALUES('','2026-02-20','bluesky','',2,2);
INSERT INTO "daily_volumes" VALUES('','2026-02-20','bluesky','sertraline',2,2);
INSERT INTO "daily_volumes" VALUES('','2026-02-21','bluesky','',2,2);
INSERT INTO "daily_volumes" VALUES('','2026-02-21','bluesky','sertraline',2,2);
INSERT INTO "daily_volumes" VALUES('','2026-02-22','bluesky','',2,2);
INSERT INTO "daily_volumes" VALUES('','2026-02-22','bluesky','sertraline',2,2);
INSERT INTO "daily_volumes" VALUES('','2026-02-23','bluesky','',2,2);
INSERT INTO "daily_volumes" VALUES('','2026-02-23','bluesky','sertraline',2,2);
INSERT INTO "daily_volumes" VALUES('','2026-02-24','bluesky','',2,2);
INSERT INTO "daily_volumes" VALUES('','2026-02-24','bluesky','sertraline',2,2);
INSERT INTO "daily_volumes" VALUES('','2026-02-25','bluesky','',9,9);
INSERT INTO "daily_volumes" VALUES('','2026-02-25','bluesky','sertraline',9,9);
CREATE TABLE dead_letters (
	id TEXT NOT NULL, 
	origin TEXT NOT NULL, 
	line BIGINT, 
	reason TEXT NOT NULL, 
	retryable BOOLEAN NOT NULL, 
	dataset TEXT NOT NULL, 
	post_key TEXT, 
	post_id TEXT, 
	author TEXT, 
	stored_at DATETIME NOT NULL, 
	raw TEXT NOT NULL, 
	CONSTRAINT pk_dead_letters PRIMARY KEY (id)
);
INSERT INTO "dead_letters" VALUES('adc5a340fc5e9ff417461834cc946753','spans',NULL,'a fault',1,'','adc5a340fc5e9ff417461834cc946753','failed','392198440a6c81cadccd9e72e0732551','2026-12-25 11:15:43.478419','{"type":"document","post":{"type":"post","id":"failed","text":"Zoloft broke a stage","created_at":"2026-02-01T12:00:00Z","author":"392198440a6c81cadccd9e72e0732551","source":"bluesky"},"key":"adc5a340fc5e9ff417461834cc946753","dataset":"","drugs":[{"name":"sertraline","text":"Zoloft","start":0,"end":6,"brand":"zoloft"}],"assumed_drug":null,"reactions":[],"tags":[],"versions":{"spans":"scenario"}}');
CREATE TABLE decisions (
	post_key TEXT NOT NULL, 
	start INTEGER NOT NULL, 
	"end" INTEGER NOT NULL, 
	verdict TEXT NOT NULL, 
	concept_id TEXT, 
	concept TEXT, 
	serious BOOLEAN NOT NULL, 
	drugs JSON NOT NULL, 
	reason TEXT, 
	reviewer TEXT NOT NULL, 
	decided_at DATETIME NOT NULL, 
	reopened BOOLEAN NOT NULL, 
	CONSTRAINT pk_decisions PRIMARY KEY (post_key, start, "end")
);
INSERT INTO "decisions" VALUES('bb52116bffaf34d7422e0dee4f8c6d1b',23,40,'confirmed','C0042571','Vertigo',0,'["sertraline"]',NULL,'kim','2026-12-25 11:15:43.710802',0);
INSERT INTO "decisions" VALUES('bb52116bffaf34d7422e0dee4f8c6d1b',47,57,'rejected','C0027497','Nausea',0,'["sertraline"]','indication','kim','2026-12-25 11:15:43.731838',0);
CREATE TABLE dossier_posts (
	dossier_id INTEGER NOT NULL, 
	post_key TEXT NOT NULL, 
	role TEXT NOT NULL, 
	CONSTRAINT pk_dossier_posts PRIMARY KEY (dossier_id, post_key)
);
INSERT INTO "dossier_posts" VALUES(1,'09485e1f365a2b6a8b836b25af9a2805','counted');
INSERT INTO "dossier_posts" VALUES(1,'2c366caaf6ee3b81b77d4224515b197c','counted');
INSERT INTO "dossier_posts" VALUES(1,'3bf587820086721675171739fcaabfed','counted');
INSERT INTO "dossier_posts" VALUES(1,'64d869a6a2c79b3d9c925676de86a5c7','counted');
INSERT INTO "dossier_posts" VALUES(1,'8ce6a650bb4ec36ba4eea9b461db17fc','counted');
INSERT INTO "dossier_posts" VALUES(1,'91928af2d6e4773747408f4c0c201f77','counted');
INSERT INTO "dossier_posts" VALUES(1,'acbf3639eb8744533a073c24cc9e4b52','counted');
INSERT INTO "dossier_posts" VALUES(1,'b67dc5388d2c228772869c7ab3e72590','counted');
INSERT INTO "dossier_posts" VALUES(1,'ffd20fc1dd8fbb86cff22beeebcda078','counted');
CREATE TABLE dossiers (
	id INTEGER NOT NULL, 
	alert_id TEXT NOT NULL, 
	dataset TEXT NOT NULL, 
	contents JSON NOT NULL, 
	CONSTRAINT pk_dossiers PRIMARY KEY (id)
);
INSERT INTO "dossiers" VALUES(1,'796ddce38819','','{"alert":{"id":"796ddce38819","kind":"spike","drug":"sertraline","concept_id":"C0040264","concept":"Tinnitus","started_at":"2026-02-25T12:00:00Z","last_at":"2026-02-25T12:00:00Z","detected_on":"2026-02-25","observed":9,"expected":0.06,"strength":12.07,"state":"escalated","review":"escalated","label":"unlabelled","label_source":"Test labels","label_date":"2026-01-05","posts":9,"posts_removed":0,"posts_withheld":0,"one_thread":false,"changes":[],"dataset":"","sources":["bluesky"],"raised_at":"2026-12-25T11:15:43.641375Z","episode":1,"revision":1,"reviewer":"kim","reason":null,"reviewed_at":"2026-12-25T11:15:43.824616Z"},"trend":{"points":[{"day":"2025-12-28","observed":0,"expected":null,"volume":0,"gap":false,"spike":false},{"day":"2025-12-29","observed":0,"expected":null,"volume":0,"gap":false,"spike":false},{"day":"2025-12-30","observed":0,"expected":null,"volume":0,"gap":false,"spike":false},{"day":"2025-12-31","observed":0,"expected":null,"volume":0,"gap":false,"spike":false},{"day":"2026-01-01","observed":0,"expected":null,"volume":0,"gap":false,"spike":false},{"day":"2026-01-02","observed":0,"expected":null,"volume":0,"gap":false,"spike":false},{"day":"2026-01-03","observed":0,"expected":null,"volume":0,"gap":false,"spike":false},{"day":"2026-01-04","observed":0,"expected":null,"volume":0,"gap":false,"spike":false},{"day":"2026-01-05","observed":0,"expected":null,"volume":0,"gap":false,"spike":false},{"day":"2026-01-06","observed":0,"expected":null,"volume":0,"gap":false,"spike":false},{"day":"2026-01-07","observed":0,"expected":null,"volume":0,"gap":false,"spike":false},{"day":"2026-01-08","observed":0,"expected":null,"volume":0,"gap":false,"spike":false},{"day":"2026-01-09","observed":0,"expected":null,"volume":0,"gap":false,"spike":false},{"day":"2026-01-10","observed":0,"expected":null,"volume":0,"gap":false,"spike":false},{"day":"2026-01-11","observed":0,"expected":null,"volume":0,"gap":false,"spike":false},{"day":"2026-01-12","observed":0,"expected":null,"volume":0,"gap":false,"spike":false},{"day":"2026-01-13","observed":0,"expected":null,"volume":0,"gap":false,"spike":false},{"day":"2026-01-14","observed":0,"expected":null,"volume":0,"gap":false,"spike":false},{"day":"2026-01-15","observed":0,"expected":null,"volume":0,"gap":false,"spike":false},{"day":"2026-01-16","observed":0,"expected":null,"volume":0,"gap":false,"spike":false},{"day":"2026-01-17","observed":0,"expected":null,"volume":0,"gap":false,"spike":false},{"day":"2026-01-18","observed":0,"expected":null,"volume":0,"gap":false,"spike":false},{"day":"2026-01-19","observed":0,"expected":null,"volume":0,"gap":false,"spike":false},{"day":"2026-01-20","observed":0,"expected":null,"volume":0,"gap":false,"spike":false},{"day":"2026-01-21","observed":0,"expected":null,"volume":0,"gap":false,"spike":false},{"day":"2026-01-22","observed":0,"expected":null,"volume":0,"gap":false,"spike":false},{"day":"2026-01-23","observed":0,"expected":null,"volume":0,"gap":false,"spike":false},{"day":"2026-01-24","observed":0,"expected":null,"volume":0,"gap":false,"spike":false},{"day":"2026-01-25","observed":0,"expected":null,"volume":0,"gap":false,"spike":false},{"day":"2026-01-26","observed":0,"expected":null,"volume":0,"gap":false,"spike":false},{"day":"2026-01-27","observed":0,"expected":null,"volume":0,"gap":false,"spike":false},{"day":"2026-01-28","observed":0,"expected":null,"volume":0,"gap":false,"spike":false},{"day":"2026-01-29","observed":0,"expected":null,"volume":0,"gap":false,"spike":false},{"day":"2026-01-30","observed":0,"expected":null,"volume":0,"gap":false,"spike":false},{"day":"2026-01-31","observed":0,"expected":null,"volume":0,"gap":false,"spike":false},{"day":"2026-02-01","observed":0,"expected":null,"volume":3,"gap":true,"spike":false},{"day":"2026-02-02","observed":0,"expected":null,"volume":2,"gap":false,"spike":false},{"day":"2026-02-03","observed":0,"expected":null,"volume":2,"gap":false,"spike":false},{"day":"2026-02-04","observed":0,"expected":null,"volume":2,"gap":false,"spike":false},{"day":"2026-02-05","observed":0,"expected":null,"volume":2,"gap":false,"spike":false},{"day":"2026-02-06","observed":0,"expected":null,"volume":2,"gap":false,"spike":false},{"day":"2026-02-07","observed":0,"expected":null,"volume":2,"gap":false,"spike":false},{"day":"2026-02-08","observed":0,"expected":null,"volume":2,"gap":false,"spike":false},{"day":"2026-02-09","observed":0,"expected":null,"volume":2,"gap":false,"spike":false},{"day":"2026-02-10","observed":0,"expected":null,"volume":2,"gap":false,"spike":false},{"day":"2026-02-11","observed":0,"expected":null,"volume":2,"gap":false,"spike":false},{"day":"2026-02-12","observed":0,"expected":null,"volume":2,"gap":false,"spike":false},{"day":"2026-02-13","observed":0,"expected":null,"volume":2,"gap":false,"spike":false},{"day":"2026-02-14","observed":0,"expected":null,"volume":2,"gap":false,"spike":false},{"day":"2026-02-15","observed":0,"expected":null,"volume":2,"gap":false,"spike":false},{"day":"2026-02-16","observed":0,"expected":null,"volume":2,"gap":false,"spike":false},{"day":"2026-02-17","observed":0,"expected":null,"volume":2,"gap":false,"spike":false},{"day":"2026-02-18","observed":0,"expected":null,"volume":2,"gap":false,"spike":false},{"day":"2026-02-19","observed":0,"expected":null,"volume":2,"gap":false,"spike":false},{"day":"2026-02-20","observed":0,"expected":null,"volume":2,"gap":false,"spike":false},{"day":"2026-02-21","observed":0,"expected":null,"volume":2,"gap":false,"spike":false},{"day":"2026-02-22","observed":0,"expected":0.01642710472279261,"volume":2,"gap":false,"spike":false},{"day":"2026-02-23","observed":0,"expected":0.01335559265442404,"volume":2,"gap":false,"spike":false},{"day":"2026-02-24","observed":0,"expected":0.01335559265442404,"volume":2,"gap":false,"spike":false},{"day":"2026-02-25","observed":9,"expected":0.06010016694490818,"volume":9,"gap":false,"spike":true}],"gaps":[{"type":"gap","source":"bluesky","started_at":"2026-02-01T12:00:00Z","ended_at":"2026-02-01T13:00:00Z","reason":"outage"}],"changes":[]},"measures":{"reports":9,"other_reactions":1,"other_drugs":0,"neither":3,"prr":null,"ror":null,"ic":{"value":0.4608911688163943,"low":-0.4283506333792128,"high":1.3501329710120014},"note":"too little data"},"versions":[{"spans":"scenario"}],"posts":9}');
CREATE TABLE drug_totals (
	drug TEXT NOT NULL, 
	dataset TEXT NOT NULL, 
	posts INTEGER NOT NULL, 
	people INTEGER NOT NULL, 
	CONSTRAINT pk_drug_totals PRIMARY KEY (drug, dataset)
);
INSERT INTO "drug_totals" VALUES('atorvastatin','',1,0);
INSERT INTO "drug_totals" VALUES('sertraline','',58,58);
INSERT INTO "drug_totals" VALUES('','',61,60);
INSERT INTO "drug_totals" VALUES('lamotrigine','',1,1);
INSERT INTO "drug_totals" VALUES('semaglutide','',1,1);
CREATE TABLE findings (
	post_key TEXT NOT NULL, 
	start INTEGER NOT NULL, 
	"end" INTEGER NOT NULL, 
	drug TEXT NOT NULL, 
	brand TEXT, 
	attribution TEXT NOT NULL, 
	status TEXT NOT NULL, 
	review TEXT NOT NULL, 
	counted BOOLEAN NOT NULL, 
	in_trends BOOLEAN NOT NULL, 
	concept_id TEXT, 
	concept TEXT, 
	serious BOOLEAN NOT NULL, 
	difficult BOOLEAN NOT NULL, 
	score FLOAT NOT NULL, 
	confidence FLOAT NOT NULL, 
	created_at DATETIME, 
	source TEXT NOT NULL, 
	dataset TEXT NOT NULL, 
	day DATE, 
	author TEXT, 
	thread TEXT, 
	wording TEXT NOT NULL, 
	text TEXT, 
	cue TEXT, 
	hard_terms JSON, 
	candidates JSON NOT NULL, 
	CONSTRAINT pk_findings PRIMARY KEY (post_key, start, "end", drug)
);
INSERT INTO "findings" VALUES('2c366caaf6ee3b81b77d4224515b197c',10,28,'sertraline','zoloft','named','reported','unreviewed',1,1,'C0040264','Tinnitus',0,0,1.0,0.88,'2026-02-25 12:00:00.000000','bluesky','','2026-02-25','6861160d4b5da1f4318ee05eb12d436b',NULL,'f0f716b2e50edfa489864dfab8e4cac5','ringing in my ears',NULL,'[]','[{"concept_id":"C0040264","concept":"Tinnitus","confidence":0.88},{"concept_id":"C0012833","concept":"Dizziness","confidence":0.06}]');
INSERT INTO "findings" VALUES('09485e1f365a2b6a8b836b25af9a2805',10,28,'sertraline','zoloft','named','reported','unreviewed',1,1,'C0040264','Tinnitus',0,0,1.0,0.88,'2026-02-25 12:00:00.000000','bluesky','','2026-02-25','444df86c09e6091c7ec6db64dfcaf6e4',NULL,'7d3cda4dd5517c92449b2e71cf777df0','ringing in my ears',NULL,'[]','[{"concept_id":"C0040264","concept":"Tinnitus","confidence":0.88},{"concept_id":"C0012833","concept":"Dizziness","confidence":0.06}]');
INSERT INTO "findings" VALUES('acbf3639eb8744533a073c24cc9e4b52',10,28,'sertraline','zoloft','named','reported','unreviewed',1,1,'C0040264','Tinnitus',0,0,1.0,0.88,'2026-02-25 12:00:00.000000','bluesky','','2026-02-25','8204e1f261efa091778a2c66add55668',NULL,'faf7808466c11295c4e5b0a149a28045','ringing in my ears',NULL,'[]','[{"concept_id":"C0040264","concept":"Tinnitus","confidence":0.88},{"concept_id":"C0012833","concept":"Dizziness","confidence":0.06}]');
INSERT INTO "findings" VALUES('ffd20fc1dd8fbb86cff22beeebcda078',10,28,'sertraline','zoloft','named','reported','unreviewed',1,1,'C0040264','Tinnitus',0,0,1.0,0.88,'2026-02-25 12:00:00.000000','bluesky','','2026-02-25','8022c76d239a5540494d5b129688b233',NULL,'722e452fa6a16e2d936b07cc2667e835','ringing in my ears',NULL,'[]','[{"concept_id":"C0040264","concept":"Tinnitus","confidence":0.88},{"concept_id":"C0012833","concept":"Dizziness","confidence":0.06}]');
INSERT INTO "findings" VALUES('8ce6a650bb4ec36ba4eea9b461db17fc',10,28,'sertraline','zoloft','named','reported','unreviewed',1,1,'C0040264','Tinnitus',0,0,1.0,0.88,'2026-02-25 12:00:00.000000','bluesky','','2026-02-25','4c35c56008c18e807f57f3898db1732f',NULL,'1a4699a9631f1cfb61c5ad5094a046cb','ringing in my ears',NULL,'[]','[{"concept_id":"C0040264","concept":"Tinnitus","confidence":0.88},{"concept_id":"C0012833","concept":"Dizziness","confidence":0.06}]');
INSERT INTO "findings" VALUES('3bf587820086721675171739fcaabfed',10,28,'sertraline','zoloft','named','reported','unreviewed',1,1,'C0040264','Tinnitus',0,0,1.0,0.88,'2026-02-25 12:00:00.000000','bluesky','','2026-02-25','a4da3c141c387ec54834ad17e64adadf',NULL,'946d30501e50ce2c5591e55fcb5b7819','ringing in my ears',NULL,'[]','[{"concept_id":"C0040264","concept":"Tinnitus","confidence":0.88},{"concept_id":"C0012833","concept":"Dizziness","confidence":0.06}]');
INSERT INTO "findings" VALUES('64d869a6a2c79b3d9c925676de86a5c7',10,28,'sertraline','zoloft','named','reported','unreviewed',1,1,'C0040264','Tinnitus',0,0,1.0,0.88,'2026-02-25 12:00:00.000000','bluesky','','2026-02-25','570eb223deef194ab766fc3791197445',NULL,'f2de77b11bdc3f4f7489c9c635046b5b','ringing in my ears',NULL,'[]','[{"concept_id":"C0040264","concept":"Tinnitus","confidence":0.88},{"concept_id":"C0012833","concept":"Dizziness","confidence":0.06}]');
INSERT INTO "findings" VALUES('91928af2d6e4773747408f4c0c201f77',10,28,'sertraline','zoloft','named','reported','unreviewed',1,1,'C0040264','Tinnitus',0,0,1.0,0.88,'2026-02-25 12:00:00.000000','bluesky','','2026-02-25','aa36c62920def472d39859e3f40e1316',NULL,'5a6a52868f3a33edb3b52004f244b5f1','ringing in my ears',NULL,'[]','[{"concept_id":"C0040264","concept":"Tinnitus","confidence":0.88},{"concept_id":"C0012833","concept":"Dizziness","confidence":0.06}]');
INSERT INTO "findings" VALUES('b67dc5388d2c228772869c7ab3e72590',10,28,'sertraline','zoloft','named','reported','unreviewed',1,1,'C0040264','Tinnitus',0,0,1.0,0.88,'2026-02-25 12:00:00.000000','bluesky','','2026-02-25','3a429144fca5851df115193f70954fc8',NULL,'e0b9337d81baf19dfbc5168d21c2e811','ringing in my ears',NULL,'[]','[{"concept_id":"C0040264","concept":"Tinnitus","confidence":0.88},{"concept_id":"C0012833","concept":"Dizziness","confidence":0.06}]');
INSERT INTO "findings" VALUES('d9d1595d316409732d8453c2b2bd9a2a',13,22,'lamotrigine','lamictal','named','reported','unreviewed',1,0,'C0036572','Convulsion',1,0,1.0,0.88,NULL,'bluesky','',NULL,'b7b6341d1237ed5131eb9284da348b77',NULL,'521ff836163aa5d146065decb5eb3b47','a seizure',NULL,'[]','[{"concept_id":"C0036572","concept":"Convulsion","confidence":0.88},{"concept_id":"C0012833","concept":"Dizziness","confidence":0.06}]');
INSERT INTO "findings" VALUES('bb52116bffaf34d7422e0dee4f8c6d1b',23,40,'sertraline','zoloft','named','reported','confirmed',1,1,'C0042571','Vertigo',0,0,1.0,0.0,'2026-02-01 12:00:00.000000','bluesky','','2026-02-01','02580b860cfb0b07f38f8188b7bc09e0',NULL,'c30e252bf3f41aab2f17c39fa91b42c6','the room spinning',NULL,'[]','[{"concept_id":"C0012833","concept":"Dizziness","confidence":0.88},{"concept_id":"C0015672","concept":"Fatigue","confidence":0.06}]');
INSERT INTO "findings" VALUES('bb52116bffaf34d7422e0dee4f8c6d1b',47,57,'sertraline','zoloft','named','reported','rejected',0,0,'C0027497','Nausea',0,0,1.0,0.88,'2026-02-01 12:00:00.000000','bluesky','','2026-02-01','02580b860cfb0b07f38f8188b7bc09e0',NULL,'c30e252bf3f41aab2f17c39fa91b42c6','queasiness',NULL,'[]','[{"concept_id":"C0027497","concept":"Nausea","confidence":0.88},{"concept_id":"C0012833","concept":"Dizziness","confidence":0.06}]');
INSERT INTO "findings" VALUES('46f5bdba69556be0d5ac82cc31e866c4',9,18,'atorvastatin','lipitor','named','reported','muted',0,0,'C0015672','Fatigue',0,0,1.0,0.88,'2026-02-01 12:00:00.000000','bluesky','','2026-02-01','4f728fc918e3bf6b925d83e54ad6fc22',NULL,'b13ecdc4d4076630a765a07f0de8a6e3','no energy',NULL,'[]','[{"concept_id":"C0015672","concept":"Fatigue","confidence":0.88},{"concept_id":"C0012833","concept":"Dizziness","confidence":0.06}]');
INSERT INTO "findings" VALUES('691149b872acaf22eed0819d89c5ea58',14,23,'semaglutide','ozempic','named','reported','unreviewed',1,1,'C0036572','Convulsion',1,0,1.0,0.88,'2026-02-01 12:00:00.000000','bluesky','','2026-02-01','ff91f97f68b722861b3d3eabe482c84d',NULL,'7e69a37f63c9390167a4773d5eeab6da','a seizure',NULL,'[]','[{"concept_id":"C0036572","concept":"Convulsion","confidence":0.88},{"concept_id":"C0012833","concept":"Dizziness","confidence":0.06}]');
CREATE TABLE gaps (
	source TEXT NOT NULL, 
	started_at DATETIME NOT NULL, 
	ended_at DATETIME NOT NULL, 
	reason TEXT NOT NULL, 
	CONSTRAINT pk_gaps PRIMARY KEY (source, started_at)
);
INSERT INTO "gaps" VALUES('bluesky','2026-02-01 12:00:00.000000','2026-02-01 13:00:00.000000','outage');
CREATE TABLE label_drugs (
	drug TEXT NOT NULL, 
	source TEXT NOT NULL, 
	CONSTRAINT pk_label_drugs PRIMARY KEY (drug, source)
)
 WITHOUT ROWID

;
INSERT INTO "label_drugs" VALUES('atorvastatin','Test labels');
INSERT INTO "label_drugs" VALUES('lamotrigine','Test labels');
INSERT INTO "label_drugs" VALUES('metformin','Test labels');
INSERT INTO "label_drugs" VALUES('semaglutide','Test labels');
INSERT INTO "label_drugs" VALUES('sertraline','Test labels');
CREATE TABLE label_effects (
	drug TEXT NOT NULL, 
	concept_id TEXT NOT NULL, 
	source TEXT NOT NULL, 
	CONSTRAINT pk_label_effects PRIMARY KEY (drug, concept_id, source)
)
 WITHOUT ROWID

;
INSERT INTO "label_effects" VALUES('atorvastatin','C0012833','Test labels');
INSERT INTO "label_effects" VALUES('atorvastatin','C0018681','Test labels');
INSERT INTO "label_effects" VALUES('atorvastatin','C0027497','Test labels');
INSERT INTO "label_effects" VALUES('lamotrigine','C0012833','Test labels');
INSERT INTO "label_effects" VALUES('lamotrigine','C0018681','Test labels');
INSERT INTO "label_effects" VALUES('lamotrigine','C0027497','Test labels');
INSERT INTO "label_effects" VALUES('metformin','C0012833','Test labels');
INSERT INTO "label_effects" VALUES('metformin','C0018681','Test labels');
INSERT INTO "label_effects" VALUES('metformin','C0027497','Test labels');
INSERT INTO "label_effects" VALUES('semaglutide','C0012833','Test labels');
INSERT INTO "label_effects" VALUES('semaglutide','C0018681','Test labels');
INSERT INTO "label_effects" VALUES('semaglutide','C0027497','Test labels');
INSERT INTO "label_effects" VALUES('sertraline','C0012833','Test labels');
INSERT INTO "label_effects" VALUES('sertraline','C0018681','Test labels');
INSERT INTO "label_effects" VALUES('sertraline','C0027497','Test labels');
CREATE TABLE label_sources (
	name TEXT NOT NULL, 
	dated DATE NOT NULL, 
	imported_at DATETIME NOT NULL, 
	drugs INTEGER NOT NULL, 
	pairs INTEGER NOT NULL, 
	CONSTRAINT pk_label_sources PRIMARY KEY (name)
);
INSERT INTO "label_sources" VALUES('Test labels','2026-01-05','2026-12-25 11:15:43.464859',5,15);
CREATE TABLE model_sets (
	id TEXT NOT NULL, 
	versions JSON NOT NULL, 
	first_used_at DATETIME NOT NULL, 
	CONSTRAINT pk_model_sets PRIMARY KEY (id)
);
INSERT INTO "model_sets" VALUES('be794ef126a1','{"spans":"scenario"}','2026-12-25 11:15:43.478419');
CREATE TABLE muted_authors (
	author TEXT NOT NULL, 
	dataset TEXT NOT NULL, 
	CONSTRAINT pk_muted_authors PRIMARY KEY (author)
);
INSERT INTO "muted_authors" VALUES('4f728fc918e3bf6b925d83e54ad6fc22','');
CREATE TABLE pair_totals (
	drug TEXT NOT NULL, 
	concept_id TEXT NOT NULL, 
	dataset TEXT NOT NULL, 
	concept TEXT NOT NULL, 
	posts INTEGER NOT NULL, 
	people INTEGER NOT NULL, 
	serious INTEGER NOT NULL, 
	CONSTRAINT pk_pair_totals PRIMARY KEY (drug, concept_id, dataset)
)
 WITHOUT ROWID

;
INSERT INTO "pair_totals" VALUES('','C0036572','','Convulsion',2,2,2);
INSERT INTO "pair_totals" VALUES('','C0040264','','Tinnitus',9,9,0);
INSERT INTO "pair_totals" VALUES('','C0042571','','Vertigo',1,1,0);
INSERT INTO "pair_totals" VALUES('lamotrigine','C0036572','','Convulsion',1,1,1);
INSERT INTO "pair_totals" VALUES('semaglutide','C0036572','','Convulsion',1,1,1);
INSERT INTO "pair_totals" VALUES('sertraline','C0040264','','Tinnitus',9,9,0);
INSERT INTO "pair_totals" VALUES('sertraline','C0042571','','Vertigo',1,1,0);
CREATE TABLE post_drugs (
	post_key TEXT NOT NULL, 
	drug TEXT NOT NULL, 
	brand TEXT, 
	assumed BOOLEAN NOT NULL, 
	in_trends BOOLEAN NOT NULL, 
	source TEXT NOT NULL, 
	dataset TEXT NOT NULL, 
	day DATE, 
	author TEXT, 
	thread TEXT, 
	wording TEXT NOT NULL, 
	CONSTRAINT pk_post_drugs PRIMARY KEY (post_key, drug)
)
 WITHOUT ROWID

;
INSERT INTO "post_drugs" VALUES('0196b6201e882133fe851c46cf9eab46','sertraline','zoloft',0,1,'bluesky','','2026-02-21','9f8bc303c07ebe5b8a25366e91c7e7ac',NULL,'36033954d4176c9cca69eecd01d2cd4c');
INSERT INTO "post_drugs" VALUES('06bff0d00c6f878fab32e3159c559944','sertraline','zoloft',0,1,'bluesky','','2026-02-07','0476a427d909316f47fd85107c9ce8ea',NULL,'aa58473ba513192bb8da69836b383346');
INSERT INTO "post_drugs" VALUES('08bd431f51fd27a3696cba93d0e86b97','sertraline','zoloft',0,1,'bluesky','','2026-02-06','e9b17c37bdcfccfeaf0233cee28ae4ba',NULL,'74b7e079b8d8e6c813075b40c08fe624');
INSERT INTO "post_drugs" VALUES('0928b65828bfe2305698ebd8a9b531de','sertraline','zoloft',0,1,'bluesky','','2026-02-23','25e90f8272c7df5ec72200469f743f7d',NULL,'99af726c0ae3df9ed38c0bef6292f81c');
INSERT INTO "post_drugs" VALUES('09485e1f365a2b6a8b836b25af9a2805','sertraline','zoloft',0,1,'bluesky','','2026-02-25','444df86c09e6091c7ec6db64dfcaf6e4',NULL,'7d3cda4dd5517c92449b2e71cf777df0');
INSERT INTO "post_drugs" VALUES('0aece3e784cf3cdb022959bca6a28284','sertraline','zoloft',0,1,'bluesky','','2026-02-22','7be495a3506c7f4396838ee3e11a72a8',NULL,'041b9d32affa7d5594595b125987f20b');
INSERT INTO "post_drugs" VALUES('0c9d884d13b577929845026c59313f26','sertraline','zoloft',0,1,'bluesky','','2026-02-01','8fb6b0ab2b712b6f01707796888e0b99',NULL,'7f64b6c83f9c07709c3d019f66f8b119');
INSERT INTO "post_drugs" VALUES('11c96a92b02b6c10ea3d3445339809fc','sertraline','zoloft',0,1,'bluesky','','2026-02-12','bfa0c74412ed4f55c0247291d7bea0e3',NULL,'49bcce4819ee50e47391595aae21b985');
INSERT INTO "post_drugs" VALUES('19333911979037bef1ce1da05ddb204a','sertraline','zoloft',0,1,'bluesky','','2026-02-20','9f66b25f2f2cf5fd1babd5771f66550b',NULL,'1b46629aedc0a5f7ba756920d1a2ce0b');
INSERT INTO "post_drugs" VALUES('1d4e75f9f4ff49c419f010a6009a7f21','sertraline','zoloft',0,1,'bluesky','','2026-02-19','b1a16f5ffa3893aef8ccacb38e423389',NULL,'6b9c88b20c599e689db8c80224ede91b');
INSERT INTO "post_drugs" VALUES('229c75bc0dcb2378142d283b6f58002d','sertraline','zoloft',0,1,'bluesky','','2026-02-12','7884a7daf74eb71dfe52d50e39f60bad',NULL,'12df74752c159b448c76ced7a95fe88d');
INSERT INTO "post_drugs" VALUES('2c366caaf6ee3b81b77d4224515b197c','sertraline','zoloft',0,1,'bluesky','','2026-02-25','6861160d4b5da1f4318ee05eb12d436b',NULL,'f0f716b2e50edfa489864dfab8e4cac5');
INSERT INTO "post_drugs" VALUES('2d5beb6a89c3168a33b685ed5bb18417','sertraline','zoloft',0,1,'bluesky','','2026-02-16','ba669a0b49b92e8130d73aca2d218978',NULL,'c4a340b6a5a99a77e94577669d1a217c');
INSERT INTO "post_drugs" VALUES('2e8fc82e9c014101e3719a42562a070a','sertraline','zoloft',0,1,'bluesky','','2026-02-04','dd5b0712d622f8d32d9eaf0bde7a5772',NULL,'ffc56f04c693299c84e11b618544b754');
INSERT INTO "post_drugs" VALUES('2fbc7060bf44a5815aba5ca4aec03729','sertraline','zoloft',0,1,'bluesky','','2026-02-13','e31f91f075576b2afd729ed7a3e38cb9',NULL,'0edb885dfa1bae9f485c336c8d36e836');
INSERT INTO "post_drugs" VALUES('3bf587820086721675171739fcaabfed','sertraline','zoloft',0,1,'bluesky','','2026-02-25','a4da3c141c387ec54834ad17e64adadf',NULL,'946d30501e50ce2c5591e55fcb5b7819');
INSERT INTO "post_drugs" VALUES('3cc07516ca7c2348ca164600ce7aa4da','sertraline','zoloft',0,1,'bluesky','','2026-02-10','d83c8a121c617c22b0be14219af04318',NULL,'44e4abd9291a81f39cdeb40d341b94fe');
INSERT INTO "post_drugs" VALUES('3e6688968b607e6886a145f10979a644','sertraline','zoloft',0,1,'bluesky','','2026-02-23','b6c63fbc423b9e0b13ecc5b8452ad980',NULL,'8ee5e0bab674bbee08fd220d5ed47643');
INSERT INTO "post_drugs" VALUES('407ca3c488e5de97c88ff3a511a21f94','sertraline','zoloft',0,1,'bluesky','','2026-02-13','df590ca1949bce1b9ffaeb5f5eccd6a8',NULL,'50fbd903b7031463f1ab77a0a5a9cacb');
INSERT INTO "post_drugs" VALUES('43e5867dc9e67baad3e986a71f5016b6','sertraline','zoloft',0,1,'bluesky','','2026-02-18','3cae85c2c6de574f52838352fe6fac8d',NULL,'23e0b730fa8c807ca078c3b4eeb7a8d9');
INSERT INTO "post_drugs" VALUES('46f5bdba69556be0d5ac82cc31e866c4','atorvastatin','lipitor',0,0,'bluesky','','2026-02-01','4f728fc918e3bf6b925d83e54ad6fc22',NULL,'b13ecdc4d4076630a765a07f0de8a6e3');
INSERT INTO "post_drugs" VALUES('48813c8a738cbc84508d57f46b02e80b','sertraline','zoloft',0,1,'bluesky','','2026-02-15','dc34bf8b5f0d082b47ca32599bb33899',NULL,'b863eb25ab5572328caacb37da6a1ab4');
INSERT INTO "post_drugs" VALUES('54007071fb7b080ec8c0c96578e49adb','sertraline','zoloft',0,1,'bluesky','','2026-02-24','911c4eea5e7f3205e03bd533326ad75d',NULL,'62fb5140c0abc2bc39084269d9d0ea5d');
INSERT INTO "post_drugs" VALUES('5646edc3cc37da7ebc59cb354ca8c7f3','sertraline','zoloft',0,1,'bluesky','','2026-02-14','cb4df91f3dcb459e143741496494ebfa',NULL,'2531d91ca780faf4b85be2a622d3a350');
INSERT INTO "post_drugs" VALUES('64d869a6a2c79b3d9c925676de86a5c7','sertraline','zoloft',0,1,'bluesky','','2026-02-25','570eb223deef194ab766fc3791197445',NULL,'f2de77b11bdc3f4f7489c9c635046b5b');
INSERT INTO "post_drugs" VALUES('67878b6fb90b46d77750a63e95978c39','sertraline','zoloft',0,1,'bluesky','','2026-02-11','1f1cfbf2b5a6f6b968f32f15648f6a4e',NULL,'f207aeabe56cd23875a3a884a38071b6');
INSERT INTO "post_drugs" VALUES('67a2178b7a44fd6c8ea64015a7d7c895','sertraline','zoloft',0,1,'bluesky','','2026-02-09','8dc37cecedb8c9b4a7a05ff99f59a426',NULL,'d13e49d393cf6e41f35b510f7030f974');
INSERT INTO "post_drugs" VALUES('691149b872acaf22eed0819d89c5ea58','semaglutide','ozempic',0,1,'bluesky','','2026-02-01','ff91f97f68b722861b3d3eabe482c84d',NULL,'7e69a37f63c9390167a4773d5eeab6da');
INSERT INTO "post_drugs" VALUES('695fdccc2794f5a1b886376fdb672d17','sertraline','zoloft',0,1,'bluesky','','2026-02-02','0d8f246a9b7cd63c0a440f94f87ea980',NULL,'b9501619d78b9407f6692898cbee1d95');
INSERT INTO "post_drugs" VALUES('784a7f3890ba836119fbcd7dab434862','sertraline','zoloft',0,1,'bluesky','','2026-02-02','5dabfb8e04829e4c1b92accfadf654e6',NULL,'1bd10547ec16feb5523620d967b0d366');
INSERT INTO "post_drugs" VALUES('7b8998e7b69d67debb40a174ca98bffa','sertraline','zoloft',0,1,'bluesky','','2026-02-06','b6fb7626211d9ade553fa3f59309428c',NULL,'8ef6a64d470f372df01925faed1bd5ff');
INSERT INTO "post_drugs" VALUES('7c83a4c27493c70a46c7c94269b133b2','sertraline','zoloft',0,1,'bluesky','','2026-02-16','ffc8a617c436ffeeea797d4c6c0507c3',NULL,'6f45b8e6f722d3084f45ceecb31000a2');
INSERT INTO "post_drugs" VALUES('7cae115104715cddef6d529f7223b6db','sertraline','zoloft',0,1,'bluesky','','2026-02-03','ff46fb023d0802b82fe9438003ab00ea',NULL,'c4d93d3b5a678a6f79e2aee02400455c');
INSERT INTO "post_drugs" VALUES('7e91818dd33c292f184302353db41728','sertraline','zoloft',0,1,'bluesky','','2026-02-17','46c17f9346b7516ee8e3e194f5708823',NULL,'1bf3705908a94cd07c30cf41c0a0a3c0');
INSERT INTO "post_drugs" VALUES('7ed4d1dd70ae2906a73f3666f3a8b352','sertraline','zoloft',0,1,'bluesky','','2026-02-05','c9446585966262831dc440f554b0cbb2',NULL,'2253073bf0e21e44832bc49056f200d3');
INSERT INTO "post_drugs" VALUES('7f7f0b6f6c70df6ef034278d0500110e','sertraline','zoloft',0,1,'bluesky','','2026-02-24','fd4561ae58f8b521954e1903b69dc506',NULL,'d32b5d00ec931f832074e676d7150482');
INSERT INTO "post_drugs" VALUES('8ce6a650bb4ec36ba4eea9b461db17fc','sertraline','zoloft',0,1,'bluesky','','2026-02-25','4c35c56008c18e807f57f3898db1732f',NULL,'1a4699a9631f1cfb61c5ad5094a046cb');
INSERT INTO "post_drugs" VALUES('8d24ab7f0d26604280893b68295b9018','sertraline','zoloft',0,1,'bluesky','','2026-02-05','040939dddee73ec3c435344c6765e393',NULL,'08008303d47cf0769f86fc921a17ea99');
INSERT INTO "post_drugs" VALUES('8d913098bbd2d60a86fac4a807da406f','sertraline','zoloft',0,1,'bluesky','','2026-02-20','dc45061db34d45e35ed7007d37041ba0',NULL,'057567e25bb563dd8aea22bc580010dd');
INSERT INTO "post_drugs" VALUES('91928af2d6e4773747408f4c0c201f77','sertraline','zoloft',0,1,'bluesky','','2026-02-25','aa36c62920def472d39859e3f40e1316',NULL,'5a6a52868f3a33edb3b52004f244b5f1');
INSERT INTO "post_drugs" VALUES('95f94b59759dd9869272f0402de98bb1','sertraline','zoloft',0,1,'bluesky','','2026-02-11','f0c37b9b30c378f8dd2e0b20b6edc9b9',NULL,'c6af51ed9b80416b15d2d8c2b485f23b');
INSERT INTO "post_drugs" VALUES('98cbe36f846454f5d20a79ec8b3b0cea','sertraline','zoloft',0,1,'bluesky','','2026-02-15','90a07209244d41a1becc444de4560295',NULL,'81dae97771263a4749460d05908e5a73');
INSERT INTO "post_drugs" VALUES('aa19f22880427c118c255942611da7cd','sertraline','zoloft',0,1,'bluesky','','2026-02-21','27d96ffad90fbb1244add0377cb0afae',NULL,'d7a2edd0a032701bf0a909c428a1e1e9');
INSERT INTO "post_drugs" VALUES('acbf3639eb8744533a073c24cc9e4b52','sertraline','zoloft',0,1,'bluesky','','2026-02-25','8204e1f261efa091778a2c66add55668',NULL,'faf7808466c11295c4e5b0a149a28045');
INSERT INTO "post_drugs" VALUES('b277ca7c223f68fd8e553dd232646819','sertraline','zoloft',0,1,'bluesky','','2026-02-07','60bffb70de29bc48028761748bb4e4fc',NULL,'a8a85d5bcb65a677a9a169e5a2ef6de9');
INSERT INTO "post_drugs" VALUES('b67dc5388d2c228772869c7ab3e72590','sertraline','zoloft',0,1,'bluesky','','2026-02-25','3a429144fca5851df115193f70954fc8',NULL,'e0b9337d81baf19dfbc5168d21c2e811');
INSERT INTO "post_drugs" VALUES('bad1f0b2af411c41b38df5b8dd1f907d','sertraline','zoloft',0,1,'bluesky','','2026-02-09','9d03d2ebbdeeabf9468633b58fc5babc',NULL,'c34a2539a8374d1851cc76100efc280a');
INSERT INTO "post_drugs" VALUES('bb52116bffaf34d7422e0dee4f8c6d1b','sertraline','zoloft',0,1,'bluesky','','2026-02-01','02580b860cfb0b07f38f8188b7bc09e0',NULL,'c30e252bf3f41aab2f17c39fa91b42c6');
INSERT INTO "post_drugs" VALUES('bd872e81e726722eefa460632e1e8ab5','sertraline','zoloft',0,1,'bluesky','','2026-02-18','2b1323cb2e06301ff0c77349a16fc893',NULL,'c83afb14e3542bf4ac0209ffef3cd6aa');
INSERT INTO "post_drugs" VALUES('c421ac5bd0a6ffc03d8e3f35b2e03d15','sertraline','zoloft',0,1,'bluesky','','2026-02-19','126105d338a4b747bf7a0b20a39144d3',NULL,'21fef0c1053fb5431b69851bbe4484c3');
INSERT INTO "post_drugs" VALUES('d2d09ac12175726222b1cdc2abd397f4','sertraline','zoloft',0,1,'bluesky','','2026-02-03','28debb92cb07b81ac52417cb2935d368',NULL,'6d196465bbf8de876745c1c5893d2e6a');
INSERT INTO "post_drugs" VALUES('d9d1595d316409732d8453c2b2bd9a2a','lamotrigine','lamictal',0,0,'bluesky','',NULL,'b7b6341d1237ed5131eb9284da348b77',NULL,'521ff836163aa5d146065decb5eb3b47');
INSERT INTO "post_drugs" VALUES('dc11e7a508189b7337d9442cf8829149','sertraline','zoloft',0,1,'bluesky','','2026-02-08','44a7438c44fc9ec74230f9f365c89d94',NULL,'af629470ef7417c4aa6eaf2aa647af28');
INSERT INTO "post_drugs" VALUES('dc3cd9ff722a11e239c430e7d1f300d3','sertraline','zoloft',0,1,'bluesky','','2026-02-22','96644054188fac52f7e58007c198a07c',NULL,'1ad063e2f135f482d42776f563239235');
INSERT INTO "post_drugs" VALUES('de23eb0a2bc29bcd9efa68a0298a333f','sertraline','zoloft',0,1,'bluesky','','2026-02-14','23ec695fc5166a91141b71ffa4c62561',NULL,'c8377973d22cc729940c2e6c96ad3de8');
INSERT INTO "post_drugs" VALUES('e6cee4554e6a0b6ae707cb5b0119742b','sertraline','zoloft',0,1,'bluesky','','2026-02-08','d7d5d8eb322e0c454fe9360fa66cc250',NULL,'78da2e9260d785991001c9307d3abe3e');
INSERT INTO "post_drugs" VALUES('eb4af335afb63e1f7ce17469ccb0c760','sertraline','zoloft',0,1,'bluesky','','2026-02-10','eedf2ebe5dc9fadfe03362d35ab8a01c',NULL,'d4eb81ed0ba9b7c072cca325d84c5693');
INSERT INTO "post_drugs" VALUES('ec7fcb7f284932154d5e2cd239294bcc','sertraline','zoloft',0,1,'bluesky','','2026-02-17','35ad9ea1516ebc1b70852e960d7abadf',NULL,'408c375cf2e1a55d021435d2eb892e6d');
INSERT INTO "post_drugs" VALUES('f49b21159f1bf8d000cae745dbdfe6f8','sertraline','zoloft',0,1,'bluesky','','2026-02-01','de3cff680211dee254e574de636017c4',NULL,'ea10b4715325486fb803c87440e48e10');
INSERT INTO "post_drugs" VALUES('f63a5f22afe008dd92246829aeb16b30','sertraline','zoloft',0,1,'bluesky','','2026-02-04','745b6612c78d9b30f18cf6cdd63fcec8',NULL,'c124d730a311e2852b239964d311b7b5');
INSERT INTO "post_drugs" VALUES('ffd20fc1dd8fbb86cff22beeebcda078','sertraline','zoloft',0,1,'bluesky','','2026-02-25','8022c76d239a5540494d5b129688b233',NULL,'722e452fa6a16e2d936b07cc2667e835');
CREATE TABLE posts (
	"key" TEXT NOT NULL, 
	post_id TEXT, 
	source TEXT NOT NULL, 
	dataset TEXT NOT NULL, 
	day DATE, 
	author TEXT, 
	thread TEXT, 
	wording TEXT NOT NULL, 
	created_at DATETIME, 
	revised_at DATETIME, 
	stored_at DATETIME NOT NULL, 
	expired BOOLEAN NOT NULL, 
	withheld BOOLEAN NOT NULL, 
	lang TEXT, 
	assumed_drug TEXT, 
	drug_confirmed BOOLEAN NOT NULL, 
	tags JSON NOT NULL, 
	model_set TEXT NOT NULL, 
	url TEXT, 
	mentions JSON, 
	text TEXT, 
	CONSTRAINT pk_posts PRIMARY KEY ("key")
);
INSERT INTO "posts" VALUES('f49b21159f1bf8d000cae745dbdfe6f8','0','bluesky','','2026-02-01','de3cff680211dee254e574de636017c4',NULL,'ea10b4715325486fb803c87440e48e10','2026-02-01 12:00:00.000000',NULL,'2026-12-25 11:15:43.478419',0,0,NULL,NULL,0,'[]','be794ef126a1',NULL,'[{"name":"sertraline","text":"Zoloft","start":0,"end":6,"brand":"zoloft"}]','Zoloft, note 0');
INSERT INTO "posts" VALUES('0c9d884d13b577929845026c59313f26','1','bluesky','','2026-02-01','8fb6b0ab2b712b6f01707796888e0b99',NULL,'7f64b6c83f9c07709c3d019f66f8b119','2026-02-01 12:00:00.000000',NULL,'2026-12-25 11:15:43.478419',0,0,NULL,NULL,0,'[]','be794ef126a1',NULL,'[{"name":"sertraline","text":"Zoloft","start":0,"end":6,"brand":"zoloft"}]','Zoloft, note 1');
INSERT INTO "posts" VALUES('784a7f3890ba836119fbcd7dab434862','2','bluesky','','2026-02-02','5dabfb8e04829e4c1b92accfadf654e6',NULL,'1bd10547ec16feb5523620d967b0d366','2026-02-02 12:00:00.000000',NULL,'2026-12-25 11:15:43.478419',0,0,NULL,NULL,0,'[]','be794ef126a1',NULL,'[{"name":"sertraline","text":"Zoloft","start":0,"end":6,"brand":"zoloft"}]','Zoloft, note 2');
INSERT INTO "posts" VALUES('695fdccc2794f5a1b886376fdb672d17','3','bluesky','','2026-02-02','0d8f246a9b7cd63c0a440f94f87ea980',NULL,'b9501619d78b9407f6692898cbee1d95','2026-02-02 12:00:00.000000',NULL,'2026-12-25 11:15:43.478419',0,0,NULL,NULL,0,'[]','be794ef126a1',NULL,'[{"name":"sertraline","text":"Zoloft","start":0,"end":6,"brand":"zoloft"}]','Zoloft, note 3');
INSERT INTO "posts" VALUES('d2d09ac12175726222b1cdc2abd397f4','4','bluesky','','2026-02-03','28debb92cb07b81ac52417cb2935d368',NULL,'6d196465bbf8de876745c1c5893d2e6a','2026-02-03 12:00:00.000000',NULL,'2026-12-25 11:15:43.478419',0,0,NULL,NULL,0,'[]','be794ef126a1',NULL,'[{"name":"sertraline","text":"Zoloft","start":0,"end":6,"brand":"zoloft"}]','Zoloft, note 4');
INSERT INTO "posts" VALUES('7cae115104715cddef6d529f7223b6db','5','bluesky','','2026-02-03','ff46fb023d0802b82fe9438003ab00ea',NULL,'c4d93d3b5a678a6f79e2aee02400455c','2026-02-03 12:00:00.000000',NULL,'2026-12-25 11:15:43.478419',0,0,NULL,NULL,0,'[]','be794ef126a1',NULL,'[{"name":"sertraline","text":"Zoloft","start":0,"end":6,"brand":"zoloft"}]','Zoloft, note 5');
INSERT INTO "posts" VALUES('f63a5f22afe008dd92246829aeb16b30','6','bluesky','','2026-02-04','745b6612c78d9b30f18cf6cdd63fcec8',NULL,'c124d730a311e2852b239964d311b7b5','2026-02-04 12:00:00.000000',NULL,'2026-12-25 11:15:43.478419',0,0,NULL,NULL,0,'[]','be794ef126a1',NULL,'[{"name":"sertraline","text":"Zoloft","start":0,"end":6,"brand":"zoloft"}]','Zoloft, note 6');
INSERT INTO "posts" VALUES('2e8fc82e9c014101e3719a42562a070a','7','bluesky','','2026-02-04','dd5b0712d622f8d32d9eaf0bde7a5772',NULL,'ffc56f04c693299c84e11b618544b754','2026-02-04 12:00:00.000000',NULL,'2026-12-25 11:15:43.478419',0,0,NULL,NULL,0,'[]','be794ef126a1',NULL,'[{"name":"sertraline","text":"Zoloft","start":0,"end":6,"brand":"zoloft"}]','Zoloft, note 7');
INSERT INTO "posts" VALUES('8d24ab7f0d26604280893b68295b9018','8','bluesky','','2026-02-05','040939dddee73ec3c435344c6765e393',NULL,'08008303d47cf0769f86fc921a17ea99','2026-02-05 12:00:00.000000',NULL,'2026-12-25 11:15:43.478419',0,0,NULL,NULL,0,'[]','be794ef126a1',NULL,'[{"name":"sertraline","text":"Zoloft","start":0,"end":6,"brand":"zoloft"}]','Zoloft, note 8');
INSERT INTO "posts" VALUES('7ed4d1dd70ae2906a73f3666f3a8b352','9','bluesky','','2026-02-05','c9446585966262831dc440f554b0cbb2',NULL,'2253073bf0e21e44832bc49056f200d3','2026-02-05 12:00:00.000000',NULL,'2026-12-25 11:15:43.478419',0,0,NULL,NULL,0,'[]','be794ef126a1',NULL,'[{"name":"sertraline","text":"Zoloft","start":0,"end":6,"brand":"zoloft"}]','Zoloft, note 9');
INSERT INTO "posts" VALUES('08bd431f51fd27a3696cba93d0e86b97','10','bluesky','','2026-02-06','e9b17c37bdcfccfeaf0233cee28ae4ba',NULL,'74b7e079b8d8e6c813075b40c08fe624','2026-02-06 12:00:00.000000',NULL,'2026-12-25 11:15:43.478419',0,0,NULL,NULL,0,'[]','be794ef126a1',NULL,'[{"name":"sertraline","text":"Zoloft","start":0,"end":6,"brand":"zoloft"}]','Zoloft, note 10');
INSERT INTO "posts" VALUES('7b8998e7b69d67debb40a174ca98bffa','11','bluesky','','2026-02-06','b6fb7626211d9ade553fa3f59309428c',NULL,'8ef6a64d470f372df01925faed1bd5ff','2026-02-06 12:00:00.000000',NULL,'2026-12-25 11:15:43.478419',0,0,NULL,NULL,0,'[]','be794ef126a1',NULL,'[{"name":"sertraline","text":"Zoloft","start":0,"end":6,"brand":"zoloft"}]','Zoloft, note 11');
INSERT INTO "posts" VALUES('06bff0d00c6f878fab32e3159c559944','12','bluesky','','2026-02-07','0476a427d909316f47fd85107c9ce8ea',NULL,'aa58473ba513192bb8da69836b383346','2026-02-07 12:00:00.000000',NULL,'2026-12-25 11:15:43.478419',0,0,NULL,NULL,0,'[]','be794ef126a1',NULL,'[{"name":"sertraline","text":"Zoloft","start":0,"end":6,"brand":"zoloft"}]','Zoloft, note 12');
INSERT INTO "posts" VALUES('b277ca7c223f68fd8e553dd232646819','13','bluesky','','2026-02-07','60bffb70de29bc48028761748bb4e4fc',NULL,'a8a85d5bcb65a677a9a169e5a2ef6de9','2026-02-07 12:00:00.000000',NULL,'2026-12-25 11:15:43.478419',0,0,NULL,NULL,0,'[]','be794ef126a1',NULL,'[{"name":"sertraline","text":"Zoloft","start":0,"end":6,"brand":"zoloft"}]','Zoloft, note 13');
INSERT INTO "posts" VALUES('dc11e7a508189b7337d9442cf8829149','14','bluesky','','2026-02-08','44a7438c44fc9ec74230f9f365c89d94',NULL,'af629470ef7417c4aa6eaf2aa647af28','2026-02-08 12:00:00.000000',NULL,'2026-12-25 11:15:43.478419',0,0,NULL,NULL,0,'[]','be794ef126a1',NULL,'[{"name":"sertraline","text":"Zoloft","start":0,"end":6,"brand":"zoloft"}]','Zoloft, note 14');
INSERT INTO "posts" VALUES('e6cee4554e6a0b6ae707cb5b0119742b','15','bluesky','','2026-02-08','d7d5d8eb322e0c454fe9360fa66cc250',NULL,'78da2e9260d785991001c9307d3abe3e','2026-02-08 12:00:00.000000',NULL,'2026-12-25 11:15:43.478419',0,0,NULL,NULL,0,'[]','be794ef126a1',NULL,'[{"name":"sertraline","text":"Zoloft","start":0,"end":6,"brand":"zoloft"}]','Zoloft, note 15');
INSERT INTO "posts" VALUES('67a2178b7a44fd6c8ea64015a7d7c895','16','bluesky','','2026-02-09','8dc37cecedb8c9b4a7a05ff99f59a426',NULL,'d13e49d393cf6e41f35b510f7030f974','2026-02-09 12:00:00.000000',NULL,'2026-12-25 11:15:43.478419',0,0,NULL,NULL,0,'[]','be794ef126a1',NULL,'[{"name":"sertraline","text":"Zoloft","start":0,"end":6,"brand":"zoloft"}]','Zoloft, note 16');
INSERT INTO "posts" VALUES('bad1f0b2af411c41b38df5b8dd1f907d','17','bluesky','','2026-02-09','9d03d2ebbdeeabf9468633b58fc5babc',NULL,'c34a2539a8374d1851cc76100efc280a','2026-02-09 12:00:00.000000',NULL,'2026-12-25 11:15:43.478419',0,0,NULL,NULL,0,'[]','be794ef126a1',NULL,'[{"name":"sertraline","text":"Zoloft","start":0,"end":6,"brand":"zoloft"}]','Zoloft, note 17');
INSERT INTO "posts" VALUES('3cc07516ca7c2348ca164600ce7aa4da','18','bluesky','','2026-02-10','d83c8a121c617c22b0be14219af04318',NULL,'44e4abd9291a81f39cdeb40d341b94fe','2026-02-10 12:00:00.000000',NULL,'2026-12-25 11:15:43.478419',0,0,NULL,NULL,0,'[]','be794ef126a1',NULL,'[{"name":"sertraline","text":"Zoloft","start":0,"end":6,"brand":"zoloft"}]','Zoloft, note 18');
INSERT INTO "posts" VALUES('eb4af335afb63e1f7ce17469ccb0c760','19','bluesky','','2026-02-10','eedf2ebe5dc9fadfe03362d35ab8a01c',NULL,'d4eb81ed0ba9b7c072cca325d84c5693','2026-02-10 12:00:00.000000',NULL,'2026-12-25 11:15:43.478419',0,0,NULL,NULL,0,'[]','be794ef126a1',NULL,'[{"name":"sertraline","text":"Zoloft","start":0,"end":6,"brand":"zoloft"}]','Zoloft, note 19');
INSERT INTO "posts" VALUES('67878b6fb90b46d77750a63e95978c39','20','bluesky','','2026-02-11','1f1cfbf2b5a6f6b968f32f15648f6a4e',NULL,'f207aeabe56cd23875a3a884a38071b6','2026-02-11 12:00:00.000000',NULL,'2026-12-25 11:15:43.478419',0,0,NULL,NULL,0,'[]','be794ef126a1',NULL,'[{"name":"sertraline","text":"Zoloft","start":0,"end":6,"brand":"zoloft"}]','Zoloft, note 20');
INSERT INTO "posts" VALUES('95f94b59759dd9869272f0402de98bb1','21','bluesky','','2026-02-11','f0c37b9b30c378f8dd2e0b20b6edc9b9',NULL,'c6af51ed9b80416b15d2d8c2b485f23b','2026-02-11 12:00:00.000000',NULL,'2026-12-25 11:15:43.478419',0,0,NULL,NULL,0,'[]','be794ef126a1',NULL,'[{"name":"sertraline","text":"Zoloft","start":0,"end":6,"brand":"zoloft"}]','Zoloft, note 21');
INSERT INTO "posts" VALUES('229c75bc0dcb2378142d283b6f58002d','22','bluesky','','2026-02-12','7884a7daf74eb71dfe52d50e39f60bad',NULL,'12df74752c159b448c76ced7a95fe88d','2026-02-12 12:00:00.000000',NULL,'2026-12-25 11:15:43.478419',0,0,NULL,NULL,0,'[]','be794ef126a1',NULL,'[{"name":"sertraline","text":"Zoloft","start":0,"end":6,"brand":"zoloft"}]','Zoloft, note 22');
INSERT INTO "posts" VALUES('11c96a92b02b6c10ea3d3445339809fc','23','bluesky','','2026-02-12','bfa0c74412ed4f55c0247291d7bea0e3',NULL,'49bcce4819ee50e47391595aae21b985','2026-02-12 12:00:00.000000',NULL,'2026-12-25 11:15:43.478419',0,0,NULL,NULL,0,'[]','be794ef126a1',NULL,'[{"name":"sertraline","text":"Zoloft","start":0,"end":6,"brand":"zoloft"}]','Zoloft, note 23');
INSERT INTO "posts" VALUES('407ca3c488e5de97c88ff3a511a21f94','24','bluesky','','2026-02-13','df590ca1949bce1b9ffaeb5f5eccd6a8',NULL,'50fbd903b7031463f1ab77a0a5a9cacb','2026-02-13 12:00:00.000000',NULL,'2026-12-25 11:15:43.478419',0,0,NULL,NULL,0,'[]','be794ef126a1',NULL,'[{"name":"sertraline","text":"Zoloft","start":0,"end":6,"brand":"zoloft"}]','Zoloft, note 24');
INSERT INTO "posts" VALUES('2fbc7060bf44a5815aba5ca4aec03729','25','bluesky','','2026-02-13','e31f91f075576b2afd729ed7a3e38cb9',NULL,'0edb885dfa1bae9f485c336c8d36e836','2026-02-13 12:00:00.000000',NULL,'2026-12-25 11:15:43.478419',0,0,NULL,NULL,0,'[]','be794ef126a1',NULL,'[{"name":"sertraline","text":"Zoloft","start":0,"end":6,"brand":"zoloft"}]','Zoloft, note 25');
INSERT INTO "posts" VALUES('5646edc3cc37da7ebc59cb354ca8c7f3','26','bluesky','','2026-02-14','cb4df91f3dcb459e143741496494ebfa',NULL,'2531d91ca780faf4b85be2a622d3a350','2026-02-14 12:00:00.000000',NULL,'2026-12-25 11:15:43.478419',0,0,NULL,NULL,0,'[]','be794ef126a1',NULL,'[{"name":"sertraline","text":"Zoloft","start":0,"end":6,"brand":"zoloft"}]','Zoloft, note 26');
INSERT INTO "posts" VALUES('de23eb0a2bc29bcd9efa68a0298a333f','27','bluesky','','2026-02-14','23ec695fc5166a91141b71ffa4c62561',NULL,'c8377973d22cc729940c2e6c96ad3de8','2026-02-14 12:00:00.000000',NULL,'2026-12-25 11:15:43.478419',0,0,NULL,NULL,0,'[]','be794ef126a1',NULL,'[{"name":"sertraline","text":"Zoloft","start":0,"end":6,"brand":"zoloft"}]','Zoloft, note 27');
INSERT INTO "posts" VALUES('98cbe36f846454f5d20a79ec8b3b0cea','28','bluesky','','2026-02-15','90a07209244d41a1becc444de4560295',NULL,'81dae97771263a4749460d05908e5a73','2026-02-15 12:00:00.000000',NULL,'2026-12-25 11:15:43.478419',0,0,NULL,NULL,0,'[]','be794ef126a1',NULL,'[{"name":"sertraline","text":"Zoloft","start":0,"end":6,"brand":"zoloft"}]','Zoloft, note 28');
INSERT INTO "posts" VALUES('48813c8a738cbc84508d57f46b02e80b','29','bluesky','','2026-02-15','dc34bf8b5f0d082b47ca32599bb33899',NULL,'b863eb25ab5572328caacb37da6a1ab4','2026-02-15 12:00:00.000000',NULL,'2026-12-25 11:15:43.478419',0,0,NULL,NULL,0,'[]','be794ef126a1',NULL,'[{"name":"sertraline","text":"Zoloft","start":0,"end":6,"brand":"zoloft"}]','Zoloft, note 29');
INSERT INTO "posts" VALUES('2d5beb6a89c3168a33b685ed5bb18417','30','bluesky','','2026-02-16','ba669a0b49b92e8130d73aca2d218978',NULL,'c4a340b6a5a99a77e94577669d1a217c','2026-02-16 12:00:00.000000',NULL,'2026-12-25 11:15:43.478419',0,0,NULL,NULL,0,'[]','be794ef126a1',NULL,'[{"name":"sertraline","text":"Zoloft","start":0,"end":6,"brand":"zoloft"}]','Zoloft, note 30');
INSERT INTO "posts" VALUES('7c83a4c27493c70a46c7c94269b133b2','31','bluesky','','2026-02-16','ffc8a617c436ffeeea797d4c6c0507c3',NULL,'6f45b8e6f722d3084f45ceecb31000a2','2026-02-16 12:00:00.000000',NULL,'2026-12-25 11:15:43.478419',0,0,NULL,NULL,0,'[]','be794ef126a1',NULL,'[{"name":"sertraline","text":"Zoloft","start":0,"end":6,"brand":"zoloft"}]','Zoloft, note 31');
INSERT INTO "posts" VALUES('7e91818dd33c292f184302353db41728','32','bluesky','','2026-02-17','46c17f9346b7516ee8e3e194f5708823',NULL,'1bf3705908a94cd07c30cf41c0a0a3c0','2026-02-17 12:00:00.000000',NULL,'2026-12-25 11:15:43.478419',0,0,NULL,NULL,0,'[]','be794ef126a1',NULL,'[{"name":"sertraline","text":"Zoloft","start":0,"end":6,"brand":"zoloft"}]','Zoloft, note 32');
INSERT INTO "posts" VALUES('ec7fcb7f284932154d5e2cd239294bcc','33','bluesky','','2026-02-17','35ad9ea1516ebc1b70852e960d7abadf',NULL,'408c375cf2e1a55d021435d2eb892e6d','2026-02-17 12:00:00.000000',NULL,'2026-12-25 11:15:43.478419',0,0,NULL,NULL,0,'[]','be794ef126a1',NULL,'[{"name":"sertraline","text":"Zoloft","start":0,"end":6,"brand":"zoloft"}]','Zoloft, note 33');
INSERT INTO "posts" VALUES('43e5867dc9e67baad3e986a71f5016b6','34','bluesky','','2026-02-18','3cae85c2c6de574f52838352fe6fac8d',NULL,'23e0b730fa8c807ca078c3b4eeb7a8d9','2026-02-18 12:00:00.000000',NULL,'2026-12-25 11:15:43.478419',0,0,NULL,NULL,0,'[]','be794ef126a1',NULL,'[{"name":"sertraline","text":"Zoloft","start":0,"end":6,"brand":"zoloft"}]','Zoloft, note 34');
INSERT INTO "posts" VALUES('bd872e81e726722eefa460632e1e8ab5','35','bluesky','','2026-02-18','2b1323cb2e06301ff0c77349a16fc893',NULL,'c83afb14e3542bf4ac0209ffef3cd6aa','2026-02-18 12:00:00.000000',NULL,'2026-12-25 11:15:43.478419',0,0,NULL,NULL,0,'[]','be794ef126a1',NULL,'[{"name":"sertraline","text":"Zoloft","start":0,"end":6,"brand":"zoloft"}]','Zoloft, note 35');
INSERT INTO "posts" VALUES('1d4e75f9f4ff49c419f010a6009a7f21','36','bluesky','','2026-02-19','b1a16f5ffa3893aef8ccacb38e423389',NULL,'6b9c88b20c599e689db8c80224ede91b','2026-02-19 12:00:00.000000',NULL,'2026-12-25 11:15:43.478419',0,0,NULL,NULL,0,'[]','be794ef126a1',NULL,'[{"name":"sertraline","text":"Zoloft","start":0,"end":6,"brand":"zoloft"}]','Zoloft, note 36');
INSERT INTO "posts" VALUES('c421ac5bd0a6ffc03d8e3f35b2e03d15','37','bluesky','','2026-02-19','126105d338a4b747bf7a0b20a39144d3',NULL,'21fef0c1053fb5431b69851bbe4484c3','2026-02-19 12:00:00.000000',NULL,'2026-12-25 11:15:43.478419',0,0,NULL,NULL,0,'[]','be794ef126a1',NULL,'[{"name":"sertraline","text":"Zoloft","start":0,"end":6,"brand":"zoloft"}]','Zoloft, note 37');
INSERT INTO "posts" VALUES('19333911979037bef1ce1da05ddb204a','38','bluesky','','2026-02-20','9f66b25f2f2cf5fd1babd5771f66550b',NULL,'1b46629aedc0a5f7ba756920d1a2ce0b','2026-02-20 12:00:00.000000',NULL,'2026-12-25 11:15:43.478419',0,0,NULL,NULL,0,'[]','be794ef126a1',NULL,'[{"name":"sertraline","text":"Zoloft","start":0,"end":6,"brand":"zoloft"}]','Zoloft, note 38');
INSERT INTO "posts" VALUES('8d913098bbd2d60a86fac4a807da406f','39','bluesky','','2026-02-20','dc45061db34d45e35ed7007d37041ba0',NULL,'057567e25bb563dd8aea22bc580010dd','2026-02-20 12:00:00.000000',NULL,'2026-12-25 11:15:43.478419',0,0,NULL,NULL,0,'[]','be794ef126a1',NULL,'[{"name":"sertraline","text":"Zoloft","start":0,"end":6,"brand":"zoloft"}]','Zoloft, note 39');
INSERT INTO "posts" VALUES('aa19f22880427c118c255942611da7cd','40','bluesky','','2026-02-21','27d96ffad90fbb1244add0377cb0afae',NULL,'d7a2edd0a032701bf0a909c428a1e1e9','2026-02-21 12:00:00.000000',NULL,'2026-12-25 11:15:43.478419',0,0,NULL,NULL,0,'[]','be794ef126a1',NULL,'[{"name":"sertraline","text":"Zoloft","start":0,"end":6,"brand":"zoloft"}]','Zoloft, note 40');
INSERT INTO "posts" VALUES('0196b6201e882133fe851c46cf9eab46','41','bluesky','','2026-02-21','9f8bc303c07ebe5b8a25366e91c7e7ac',NULL,'36033954d4176c9cca69eecd01d2cd4c','2026-02-21 12:00:00.000000',NULL,'2026-12-25 11:15:43.478419',0,0,NULL,NULL,0,'[]','be794ef126a1',NULL,'[{"name":"sertraline","text":"Zoloft","start":0,"end":6,"brand":"zoloft"}]','Zoloft, note 41');
INSERT INTO "posts" VALUES('0aece3e784cf3cdb022959bca6a28284','42','bluesky','','2026-02-22','7be495a3506c7f4396838ee3e11a72a8',NULL,'041b9d32affa7d5594595b125987f20b','2026-02-22 12:00:00.000000',NULL,'2026-12-25 11:15:43.478419',0,0,NULL,NULL,0,'[]','be794ef126a1',NULL,'[{"name":"sertraline","text":"Zoloft","start":0,"end":6,"brand":"zoloft"}]','Zoloft, note 42');
INSERT INTO "posts" VALUES('dc3cd9ff722a11e239c430e7d1f300d3','43','bluesky','','2026-02-22','96644054188fac52f7e58007c198a07c',NULL,'1ad063e2f135f482d42776f563239235','2026-02-22 12:00:00.000000',NULL,'2026-12-25 11:15:43.478419',0,0,NULL,NULL,0,'[]','be794ef126a1',NULL,'[{"name":"sertraline","text":"Zoloft","start":0,"end":6,"brand":"zoloft"}]','Zoloft, note 43');
INSERT INTO "posts" VALUES('0928b65828bfe2305698ebd8a9b531de','44','bluesky','','2026-02-23','25e90f8272c7df5ec72200469f743f7d',NULL,'99af726c0ae3df9ed38c0bef6292f81c','2026-02-23 12:00:00.000000',NULL,'2026-12-25 11:15:43.478419',0,0,NULL,NULL,0,'[]','be794ef126a1',NULL,'[{"name":"sertraline","text":"Zoloft","start":0,"end":6,"brand":"zoloft"}]','Zoloft, note 44');
INSERT INTO "posts" VALUES('3e6688968b607e6886a145f10979a644','45','bluesky','','2026-02-23','b6c63fbc423b9e0b13ecc5b8452ad980',NULL,'8ee5e0bab674bbee08fd220d5ed47643','2026-02-23 12:00:00.000000',NULL,'2026-12-25 11:15:43.478419',0,0,NULL,NULL,0,'[]','be794ef126a1',NULL,'[{"name":"sertraline","text":"Zoloft","start":0,"end":6,"brand":"zoloft"}]','Zoloft, note 45');
INSERT INTO "posts" VALUES('54007071fb7b080ec8c0c96578e49adb','46','bluesky','','2026-02-24','911c4eea5e7f3205e03bd533326ad75d',NULL,'62fb5140c0abc2bc39084269d9d0ea5d','2026-02-24 12:00:00.000000',NULL,'2026-12-25 11:15:43.478419',0,0,NULL,NULL,0,'[]','be794ef126a1',NULL,'[{"name":"sertraline","text":"Zoloft","start":0,"end":6,"brand":"zoloft"}]','Zoloft, note 46');
INSERT INTO "posts" VALUES('7f7f0b6f6c70df6ef034278d0500110e','47','bluesky','','2026-02-24','fd4561ae58f8b521954e1903b69dc506',NULL,'d32b5d00ec931f832074e676d7150482','2026-02-24 12:00:00.000000',NULL,'2026-12-25 11:15:43.478419',0,0,NULL,NULL,0,'[]','be794ef126a1',NULL,'[{"name":"sertraline","text":"Zoloft","start":0,"end":6,"brand":"zoloft"}]','Zoloft, note 47');
INSERT INTO "posts" VALUES('2c366caaf6ee3b81b77d4224515b197c','rise 0','bluesky','','2026-02-25','6861160d4b5da1f4318ee05eb12d436b',NULL,'f0f716b2e50edfa489864dfab8e4cac5','2026-02-25 12:00:00.000000',NULL,'2026-12-25 11:15:43.478419',0,0,NULL,NULL,0,'[]','be794ef126a1',NULL,'[{"name":"sertraline","text":"Zoloft","start":0,"end":6,"brand":"zoloft"}]','Zoloft 0: ringing in my ears');
INSERT INTO "posts" VALUES('09485e1f365a2b6a8b836b25af9a2805','rise 1','bluesky','','2026-02-25','444df86c09e6091c7ec6db64dfcaf6e4',NULL,'7d3cda4dd5517c92449b2e71cf777df0','2026-02-25 12:00:00.000000',NULL,'2026-12-25 11:15:43.478419',0,0,NULL,NULL,0,'[]','be794ef126a1',NULL,'[{"name":"sertraline","text":"Zoloft","start":0,"end":6,"brand":"zoloft"}]','Zoloft 1: ringing in my ears');
INSERT INTO "posts" VALUES('acbf3639eb8744533a073c24cc9e4b52','rise 2','bluesky','','2026-02-25','8204e1f261efa091778a2c66add55668',NULL,'faf7808466c11295c4e5b0a149a28045','2026-02-25 12:00:00.000000',NULL,'2026-12-25 11:15:43.478419',0,0,NULL,NULL,0,'[]','be794ef126a1',NULL,'[{"name":"sertraline","text":"Zoloft","start":0,"end":6,"brand":"zoloft"}]','Zoloft 2: ringing in my ears');
INSERT INTO "posts" VALUES('ffd20fc1dd8fbb86cff22beeebcda078','rise 3','bluesky','','2026-02-25','8022c76d239a5540494d5b129688b233',NULL,'722e452fa6a16e2d936b07cc2667e835','2026-02-25 12:00:00.000000',NULL,'2026-12-25 11:15:43.478419',0,0,NULL,NULL,0,'[]','be794ef126a1',NULL,'[{"name":"sertraline","text":"Zoloft","start":0,"end":6,"brand":"zoloft"}]','Zoloft 3: ringing in my ears');
INSERT INTO "posts" VALUES('8ce6a650bb4ec36ba4eea9b461db17fc','rise 4','bluesky','','2026-02-25','4c35c56008c18e807f57f3898db1732f',NULL,'1a4699a9631f1cfb61c5ad5094a046cb','2026-02-25 12:00:00.000000',NULL,'2026-12-25 11:15:43.478419',0,0,NULL,NULL,0,'[]','be794ef126a1',NULL,'[{"name":"sertraline","text":"Zoloft","start":0,"end":6,"brand":"zoloft"}]','Zoloft 4: ringing in my ears');
INSERT INTO "posts" VALUES('3bf587820086721675171739fcaabfed','rise 5','bluesky','','2026-02-25','a4da3c141c387ec54834ad17e64adadf',NULL,'946d30501e50ce2c5591e55fcb5b7819','2026-02-25 12:00:00.000000',NULL,'2026-12-25 11:15:43.478419',0,0,NULL,NULL,0,'[]','be794ef126a1',NULL,'[{"name":"sertraline","text":"Zoloft","start":0,"end":6,"brand":"zoloft"}]','Zoloft 5: ringing in my ears');
INSERT INTO "posts" VALUES('64d869a6a2c79b3d9c925676de86a5c7','rise 6','bluesky','','2026-02-25','570eb223deef194ab766fc3791197445',NULL,'f2de77b11bdc3f4f7489c9c635046b5b','2026-02-25 12:00:00.000000',NULL,'2026-12-25 11:15:43.478419',0,0,NULL,NULL,0,'[]','be794ef126a1',NULL,'[{"name":"sertraline","text":"Zoloft","start":0,"end":6,"brand":"zoloft"}]','Zoloft 6: ringing in my ears');
INSERT INTO "posts" VALUES('91928af2d6e4773747408f4c0c201f77','rise 7','bluesky','','2026-02-25','aa36c62920def472d39859e3f40e1316',NULL,'5a6a52868f3a33edb3b52004f244b5f1','2026-02-25 12:00:00.000000',NULL,'2026-12-25 11:15:43.478419',0,0,NULL,NULL,0,'[]','be794ef126a1',NULL,'[{"name":"sertraline","text":"Zoloft","start":0,"end":6,"brand":"zoloft"}]','Zoloft 7: ringing in my ears');
INSERT INTO "posts" VALUES('b67dc5388d2c228772869c7ab3e72590','rise 8','bluesky','','2026-02-25','3a429144fca5851df115193f70954fc8',NULL,'e0b9337d81baf19dfbc5168d21c2e811','2026-02-25 12:00:00.000000',NULL,'2026-12-25 11:15:43.478419',0,0,NULL,NULL,0,'[]','be794ef126a1',NULL,'[{"name":"sertraline","text":"Zoloft","start":0,"end":6,"brand":"zoloft"}]','Zoloft 8: ringing in my ears');
INSERT INTO "posts" VALUES('bb52116bffaf34d7422e0dee4f8c6d1b','reviewed','bluesky','','2026-02-01','02580b860cfb0b07f38f8188b7bc09e0',NULL,'c30e252bf3f41aab2f17c39fa91b42c6','2026-02-01 12:00:00.000000',NULL,'2026-12-25 11:15:43.478419',0,0,NULL,NULL,0,'[]','be794ef126a1','https://example.org/reviewed','[{"name":"sertraline","text":"Zoloft","start":0,"end":6,"brand":"zoloft"}]','Zoloft at 50 mg: it''s "the room spinning" 😵‍💫,
queasiness; naïve of me');
INSERT INTO "posts" VALUES('d9d1595d316409732d8453c2b2bd9a2a','undated','bluesky','',NULL,'b7b6341d1237ed5131eb9284da348b77',NULL,'521ff836163aa5d146065decb5eb3b47',NULL,NULL,'2026-12-25 11:15:43.478419',0,0,NULL,NULL,0,'[]','be794ef126a1',NULL,'[{"name":"lamotrigine","text":"Lamictal","start":0,"end":8,"brand":"lamictal"}]','Lamictal and a seizure');
INSERT INTO "posts" VALUES('46f5bdba69556be0d5ac82cc31e866c4','muted','bluesky','','2026-02-01','4f728fc918e3bf6b925d83e54ad6fc22',NULL,'b13ecdc4d4076630a765a07f0de8a6e3','2026-02-01 12:00:00.000000',NULL,'2026-12-25 11:15:43.478419',0,0,NULL,NULL,0,'[]','be794ef126a1',NULL,'[{"name":"atorvastatin","text":"Lipitor","start":0,"end":7,"brand":"lipitor"}]','Lipitor, no energy, buy my cure');
INSERT INTO "posts" VALUES('691149b872acaf22eed0819d89c5ea58','pending','bluesky','','2026-02-01','ff91f97f68b722861b3d3eabe482c84d',NULL,'7e69a37f63c9390167a4773d5eeab6da','2026-02-01 12:00:00.000000',NULL,'2026-12-25 11:15:44.895006',0,0,NULL,NULL,0,'[]','be794ef126a1',NULL,'[{"name":"semaglutide","text":"Ozempic","start":0,"end":7,"brand":"ozempic"}]','Ozempic, then a seizure');
CREATE TABLE properties (
	name TEXT NOT NULL, 
	value TEXT NOT NULL, 
	CONSTRAINT pk_properties PRIMARY KEY (name)
);
INSERT INTO "properties" VALUES('key_fingerprint','eeae803c88033f042b121ec11ed965c0');
INSERT INTO "properties" VALUES('signal_rules','{"groups": {"group:Allergic and skin reactions": ["C0002792", "C0002994", "C0005758", "C0015230", "C0020517", "C0033774", "C0041834", "C0042109", "C0151602", "C0236068", "C0237849", "C0240211"], "group:Bleeding": ["C0009938", "C0014591", "C0017181", "C0017565", "C0018926", "C0018932", "C0018965", "C0019080", "C0025222", "C0267596"], "group:Heart rhythm problems": ["C0003811", "C0004238", "C0030252", "C0039231", "C0340464", "C0428977"], "group:Liver problems": ["C0019158", "C0022346", "C0023895", "C0085605", "C0151766", "C0160390", "C0235996"], "group:Muscle and tendon problems": ["C0026848", "C0035410", "C0037763", "C0039503", "C0151786", "C0151937", "C0231528"], "group:Nausea or vomiting": ["C0027497", "C0042963", "C0232602"], "group:Psychosis": ["C0011253", "C0018524", "C0033975", "C0233762", "C1456784"], "group:Suicidality and self-harm": ["C0038663", "C0424000", "C0853089"], "group:Vision problems": ["C0012569", "C0344232", "C0456909", "C3665347"]}, "min_people": 4, "sensitivity": 1.0}');
CREATE TABLE rises (
	dataset TEXT NOT NULL, 
	drug TEXT NOT NULL, 
	concept_id TEXT NOT NULL, 
	last_day DATE NOT NULL, 
	first_day DATE NOT NULL, 
	sources JSON NOT NULL, 
	expected FLOAT NOT NULL, 
	strength FLOAT NOT NULL, 
	CONSTRAINT pk_rises PRIMARY KEY (dataset, drug, concept_id, last_day)
);
INSERT INTO "rises" VALUES('','sertraline','C0040264','2026-02-25','2026-02-25','["bluesky"]',0.0601,12.07);
CREATE TABLE runs (
	id TEXT NOT NULL, 
	command TEXT NOT NULL, 
	dataset TEXT NOT NULL, 
	started_at DATETIME NOT NULL, 
	last_batch_at DATETIME NOT NULL, 
	ended TEXT, 
	stored BIGINT NOT NULL, 
	filtered BIGINT NOT NULL, 
	skipped BIGINT NOT NULL, 
	duplicate BIGINT NOT NULL, 
	erased BIGINT NOT NULL, 
	dead_lettered BIGINT NOT NULL, 
	CONSTRAINT pk_runs PRIMARY KEY (id)
);
INSERT INTO "runs" VALUES('05ca887a345243548ec58b9be5947dde','test','','2026-12-25 11:15:43.477985','2026-12-25 11:15:43.478419',NULL,62,0,0,0,0,1);
INSERT INTO "runs" VALUES('4789574472f748bfa336c78ac206fbcd','test','','2026-12-25 11:15:44.894694','2026-12-25 11:15:44.895006',NULL,1,0,0,0,0,0);
CREATE TABLE sources (
	source TEXT NOT NULL, 
	cursor TEXT, 
	last_event_at DATETIME NOT NULL, 
	CONSTRAINT pk_sources PRIMARY KEY (source)
);
INSERT INTO "sources" VALUES('bluesky','1772020800000000','2026-02-25 12:00:00.000000');
CREATE TABLE tokens (
	digest TEXT NOT NULL, 
	user_name TEXT NOT NULL, 
	expires_at DATETIME, 
	CONSTRAINT pk_tokens PRIMARY KEY (digest)
);
INSERT INTO "tokens" VALUES('9bd40122be34841717c8830257b73e3871355f88a4b2c38eb706f855bb679839','kim',NULL);
CREATE TABLE tombstones (
	"key" TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	reason TEXT NOT NULL, 
	revised_at DATETIME NOT NULL, 
	permanent BOOLEAN NOT NULL, 
	stored_at DATETIME NOT NULL, 
	CONSTRAINT pk_tombstones PRIMARY KEY ("key")
);
INSERT INTO "tombstones" VALUES('4bbd55072acbef340b8780c5498f31b4','post','forgotten','9999-01-01 00:00:00.000000',1,'2026-12-25 11:15:44.442701');
INSERT INTO "tombstones" VALUES('2cdf191576a213e95d70493d4441365e','author','forgotten','9999-01-01 00:00:00.000000',1,'2026-12-25 11:15:44.517849');
CREATE TABLE unjudged_days (
	dataset TEXT NOT NULL, 
	day DATE NOT NULL, 
	CONSTRAINT pk_unjudged_days PRIMARY KEY (dataset, day)
);
INSERT INTO "unjudged_days" VALUES('','2026-02-01');
CREATE TABLE users (
	name TEXT NOT NULL, 
	role TEXT NOT NULL, 
	password TEXT, 
	created_at DATETIME NOT NULL, 
	CONSTRAINT pk_users PRIMARY KEY (name)
);
INSERT INTO "users" VALUES('kim','reviewer','scrypt$16384$8$5$ad5e60c236d92b2a116d1eea271d2bcc$bf7782d3ccf0a2ce57226267ae8dbb26df435271880d384bc5070cb4c7974064','2026-12-25 11:15:44.888232');
CREATE INDEX ix_alert_posts_dataset_day ON alert_posts (dataset, day);
CREATE INDEX ix_alert_posts_post_key ON alert_posts (post_key);
CREATE INDEX ix_alerts_drug_concept_id ON alerts (drug, concept_id);
CREATE INDEX ix_alerts_withdrawn_review_last_at ON alerts (withdrawn, review, last_at);
CREATE INDEX ix_audit_alert_id ON audit (alert_id);
CREATE INDEX ix_audit_post_key ON audit (post_key);
CREATE INDEX ix_daily_counts_concept_id_drug_dataset_day_people ON daily_counts (concept_id, drug, dataset, day, people);
CREATE INDEX ix_daily_volumes_drug_dataset_day_people ON daily_volumes (drug, dataset, day, people);
CREATE INDEX ix_dead_letters_author ON dead_letters (author);
CREATE INDEX ix_dead_letters_post_key ON dead_letters (post_key);
CREATE INDEX ix_dead_letters_stored_at ON dead_letters (stored_at);
CREATE INDEX ix_dossier_posts_post_key ON dossier_posts (post_key);
CREATE INDEX ix_dossiers_alert_id ON dossiers (alert_id);
CREATE INDEX ix_findings_concept_id_counted_created_at ON findings (concept_id, counted, created_at);
CREATE INDEX ix_findings_counted_review_serious_created_at_post_key ON findings (counted, review, serious, created_at, post_key);
CREATE INDEX ix_findings_counted_serious_created_at_post_key ON findings (counted, serious, created_at, post_key);
CREATE INDEX ix_findings_dataset_source_day ON findings (dataset, source, day);
CREATE INDEX ix_findings_drug_concept_id_counted_created_at ON findings (drug, concept_id, counted, created_at);
CREATE INDEX ix_findings_drug_counted_serious_created_at_post_key ON findings (drug, counted, serious, created_at, post_key);
CREATE INDEX ix_pair_totals_concept_id ON pair_totals (concept_id);
CREATE INDEX ix_post_drugs_dataset_source_day ON post_drugs (dataset, source, day);
CREATE INDEX ix_post_drugs_drug_day ON post_drugs (drug, day);
CREATE INDEX ix_posts_author ON posts (author);
CREATE INDEX ix_posts_dataset_source_day ON posts (dataset, source, day);
CREATE INDEX ix_posts_expired_stored_at ON posts (expired, stored_at);
CREATE INDEX ix_posts_post_id ON posts (post_id);
CREATE INDEX ix_rises_dataset_last_day ON rises (dataset, last_day);
CREATE INDEX ix_runs_last_batch_at ON runs (last_batch_at);
CREATE INDEX ix_tombstones_permanent_stored_at ON tombstones (permanent, stored_at);
COMMIT;
