PRAGMA application_id = 1280989524;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE records (key TEXT PRIMARY KEY, json TEXT NOT NULL, revision INTEGER NOT NULL);
INSERT INTO "records" VALUES('engine.controls','{"pause":null,"drained":[],"weights":{},"queue":[]}',1);
INSERT INTO "records" VALUES('engine.streaks','{}',1);
INSERT INTO "records" VALUES('engine.code.386c89a58231abb6','{"command":"sh train.sh {x} {mode} {y} {seed}","pattern":null,"directory":"/STUDY","executables":[],"files":{"/STUDY/train.sh":{"kind":"script","first":"b2290977050d9b0f3747","now":"e77f5395921755162501","stamp":[1798908990285048997,1798908990285048997,80],"noticed":1798908990.5228167,"original":true,"quiet":true,"edited":true,"strikes":0,"rounds":0,"round_began":0.0}},"snapshots":{"0280d4d5d3e31c31":{},"b2bf6cf50847394e":{"/STUDY/train.sh":"e77f5395921755162501"}}}',5);
INSERT INTO "records" VALUES('engine.versions','{"programs":["386c89a58231abb6"],"reused":[],"launching":{"auto":"b2bf6cf50847394e","sa":"b2bf6cf50847394e","vsa":"b2bf6cf50847394e","base":"b2bf6cf50847394e","random":"b2bf6cf50847394e"}}',5);
INSERT INTO "records" VALUES('plan','{"settings":{"command":"sh train.sh {x} {mode} {y} {seed}","working_dir":null,"strategy":"war","temperature":1.0,"cooling":0.9,"run_time":null,"slots":2,"minimize":null,"score":null,"take":"last","max_trials":null,"budget":null,"seed":0,"early_stop":true,"repeats":1,"confirm":2,"gpus":"idle","trials_per_gpu":1,"cooperate":false,"log_limit":64,"on_finish":null,"cluster":null,"slots_per_host":null,"cluster_options":{},"hosts":{},"contender":[]},"scopes":{"":"x,@int 1 4\nmode,a,b\ny,1,2,@if mode=a\n"},"directory":"/STUDY","environment":{"PATH":"/usr/bin:/bin","PYTHONPATH":null,"PYTHONHOME":null,"LD_LIBRARY_PATH":null,"DYLD_LIBRARY_PATH":null,"VIRTUAL_ENV":null,"PYENV_VERSION":null,"CONDA_PREFIX":null,"CONDA_DEFAULT_ENV":null,"CONDA_EXE":null,"CONDA_PYTHON_EXE":null,"CONDA_SHLVL":null,"JAVA_HOME":null,"CLASSPATH":null},"saved":{"command":"sh train.sh {x} {mode} {y} {seed}","strategy":"war","slots":2,"confirm":2},"assumptions":[],"home":"/STUDY"}',5);
INSERT INTO "records" VALUES('lineage','{"current":{"auto":"b2bf6cf50847394e","sa":"b2bf6cf50847394e","vsa":"b2bf6cf50847394e","base":"b2bf6cf50847394e","random":"b2bf6cf50847394e"},"merged":{"0280d4d5d3e31c31":"0280d4d5d3e31c31","b2bf6cf50847394e":"b2bf6cf50847394e"}}',5);
INSERT INTO "records" VALUES('engine.search','{"auto auto 0 1.0 0.9":{"scope":4164081425,"first":1.0,"temperature":0.9,"history":[1.0,0.9],"renewed":0},"sa sa 0 1.0 0.9":{"here":{"x":"4","mode":"a","y":"2"},"best":{"x":"4","mode":"a","y":"2"},"turn":"x","first":1.0,"temperature":0.31381059609000017,"step":36,"sweep":12,"moved":false,"cold":false,"ended":true,"history":[1.0,0.9,0.81,0.729,0.6561,0.5905,0.5314,0.4783,0.4305,0.3874,0.3487,0.3138],"move":"y 2 \u2192 1 (-0.1)","taken":false},"vsa vsa 0 1.0 0.9":{"here":{"x":"4","mode":"a","y":"2"},"best":{"x":"4","mode":"a","y":"2"},"turn":"x","first":1.0,"temperature":0.7290000000000001,"step":12,"sweep":4,"moved":false,"cold":false,"ended":true,"history":[1.0,0.9,0.81,0.729],"move":"y 2 \u2192 1 (-0.1)","taken":false},"base base 0 1.0 0.9":{"here":{"x":"4","mode":"a","y":"2"},"best":{"x":"4","mode":"a","y":"2"},"turn":"x","first":1.0,"temperature":1.0,"step":3,"sweep":1,"moved":false,"cold":true,"ended":true,"history":[1.0],"move":"y 2 \u2192 1 (-0.1)","taken":false},"random random 0 1.0 0.9":{}}',16);
INSERT INTO "records" VALUES('state','{"phase":"ended","reason":"every configuration has been tried","slots":2,"usable":2,"elapsed":1.5951118469238281,"updated":1798908991.4083025,"notices":{"version":"train.sh changed, so 3 earlier results only guide the search. If that does not affect the scores: --reuse"},"standings":{"auto":{"weight":1.0,"probability":0,"out":"every configuration has been tried","gauge":{"temperature":0.9,"first":1.0,"floor":0.01,"history":[1.0,0.9],"move":"y 2 \u2192 1 (-0.1)","taken":false,"stage":"trial 12, 0 since the best","current":[["x","4"],["mode","a"],["y","2"]]}},"sa":{"weight":1.0,"probability":0,"out":"every configuration has been tried","gauge":{"temperature":0.31381059609000017,"first":1.0,"floor":0.001,"history":[1.0,0.9,0.81,0.729,0.6561,0.5905,0.5314,0.4783,0.4305,0.3874,0.3487,0.3138],"move":"y 2 \u2192 1 (-0.1)","taken":false,"stage":"ended after sweep 12","current":[["x","4"],["mode","a"],["y","2"]]}},"vsa":{"weight":1.0,"probability":0,"out":"every configuration has been tried","gauge":{"temperature":0.7290000000000001,"first":1.0,"floor":0.001,"history":[1.0,0.9,0.81,0.729],"move":"y 2 \u2192 1 (-0.1)","taken":false,"stage":"ended after sweep 4","current":[["x","4"],["mode","a"],["y","2"]]}},"base":{"weight":1.0,"probability":0,"out":"every configuration has been tried","gauge":null},"random":{"weight":1.0,"probability":0,"out":"every configuration has been tried","gauge":null}},"headline":{"counts":{"done":21,"failed":1},"best":15,"score":4.23,"runs":5},"gpus":[],"drained":[],"queued":0}',24);
INSERT INTO "records" VALUES('','0',24);
CREATE TABLE trials (
    number INTEGER PRIMARY KEY, id TEXT NOT NULL, attempt INTEGER NOT NULL, version TEXT NOT NULL,
    names TEXT NOT NULL, "values" TEXT NOT NULL, repeat INTEGER, contender TEXT, reason TEXT, started REAL,
    slot INTEGER, width INTEGER, probe INTEGER, excused INTEGER, status TEXT NOT NULL, seconds REAL, updated REAL,
    last REAL, high REAL, low REAL, curve BLOB, exit_code INTEGER, note TEXT, host TEXT, keeper INTEGER, gpus TEXT,
    revision INTEGER NOT NULL
);
INSERT INTO "trials" VALUES(1,'d66f3917e680cbc1bdd329506c6731908f2ff2de6aab54fd55f097f38cddbd92',1,'0280d4d5d3e31c31','x
mode
y','1
a
1',0,'auto','opening: spread over the scope',1.79890898972408747676e+09,1,1,0,0,'done',5.24070099982054671272e-03,1.79890899012167024611e+09,1.1,1.1,0.1,X'000000000000F03F000070F64577753F9A9999999999B93F0000000000000040000070F64577753F9A9999999999F13F',0,'','host',332,'',3);
INSERT INTO "trials" VALUES(2,'4c8b6d4d423297063f96f54f5718bb230bd8432b71545e7d6ca5ff64df927213',1,'0280d4d5d3e31c31','x
mode
y','2
b
1',0,'random','drawn at random',1.79890898972427105907e+09,2,1,0,0,'done',5.12634699953196104615e-03,1.79890899013160085679e+09,2.1,2.1,0.1,X'000000000000F03F000010B6498C703F9A9999999999B93F0000000000000040000010B6498C703FCDCCCCCCCCCC0040',0,'','host',333,'',4);
INSERT INTO "trials" VALUES(3,'36addb6c53a93b684083a1cd9aa7a3559557a41436ccc886dd489399dba3c199',1,'0280d4d5d3e31c31','x
mode
y','1
a
2',0,'base','sweep 1, step x',1.7989089901245524883e+09,1,1,0,0,'done',2.89596199945663101971e-03,1.79890899013810110092e+09,1.2,1.2,0.1,X'000000000000F03F0000004AD0ED623F9A9999999999B93F00000000000000400000004AD0ED623F333333333333F33F',0,'','host',332,'',4);
INSERT INTO "trials" VALUES(4,'ba871e4c7d520b6e5cf794ca488c78c289f0c3c37712324434abf3e0eab25734',1,'b2bf6cf50847394e','x
mode
y','2
b
1',0,'auto','a leader of the previous version',1.79890899055220985407e+09,1,1,0,0,'done',3.13731599999300669878e-03,1.79890899069250917432e+09,2.1,2.1,0.1,X'000000000000F03F0000C094467B653F9A9999999999B93F00000000000000400000C094467B653FCDCCCCCCCCCC0040',0,'','host',371,'',7);
INSERT INTO "trials" VALUES(5,'8b1b9cf73ccd97bae6d9d2274f983a9af30655a4d42cfebe8853bde90948040e',1,'b2bf6cf50847394e','x
mode
y','1
a
2',0,'auto','a leader of the previous version',1.79890899055243039129e+09,2,1,0,0,'done',3.86060199980420293286e-03,1.79890899069870781896e+09,1.2,1.2,0.1,X'000000000000F03F000020E8F9DD683F9A9999999999B93F0000000000000040000020E8F9DD683F333333333333F33F',0,'','host',372,'',8);
INSERT INTO "trials" VALUES(6,'5c3cd736497e3d0a9a70b527ada8b1a114ef3281d89093a7df9b308924bee10c',1,'b2bf6cf50847394e','x
mode
y','1
a
1',0,'auto','a leader of the previous version',1.7989089906990363598e+09,1,1,0,0,'done',2.30555500002083135768e-03,1798908990.70585,1.1,1.1,0.1,X'000000000000F03F0000805C85555B3F9A9999999999B93F0000000000000040000080A9118D5D3F9A9999999999F13F',0,'','host',371,'',8);
INSERT INTO "trials" VALUES(7,'cedd46b63926f33c3d48af5f4831aedfd8057c11c055be8830420b0eb0cbcb79',1,'b2bf6cf50847394e','x
mode
y','2
a
1',0,'sa','sweep 1, step x',1.79890899076894950859e+09,1,1,0,0,'done',6.78095999955985462293e-03,1.79890899078071212768e+09,2.1,2.1,0.1,X'000000000000F03F000090F6F7337B3F9A9999999999B93F0000000000000040000090F6F7337B3FCDCCCCCCCCCC0040',0,'','host',371,'',9);
INSERT INTO "trials" VALUES(8,'19639d944e7e0b9bdede5d7a97d1a72c70893381247b5b104e99c4dcfae35b5c',1,'b2bf6cf50847394e','x
mode
y','1
b
1',0,'vsa','sweep 1, step x',1.79890899076913094519e+09,2,1,0,0,'failed',2.87950100027956068515e-03,1.79890899077918291096e+09,NULL,NULL,NULL,X'',3,'exit 3','host',372,'',9);
INSERT INTO "trials" VALUES(9,'e355a2c4ed0f186611d9c10f781941939a920ed3321ab4eec3b2012316012d18',1,'b2bf6cf50847394e','x
mode
y','2
a
2',0,'base','sweep 1, step x',1.7989089907823784351e+09,1,1,0,0,'done',4.93802300024981377646e-03,1.79890899079342460632e+09,2.2,2.2,0.1,X'000000000000F03F0000E02D2CBF713F9A9999999999B93F00000000000000400000F0864154723F9A99999999990140',0,'','host',371,'',11);
INSERT INTO "trials" VALUES(10,'065c7b52a51fc7ffb96fefd41d47d1aa99d2161aef283e76aa25c021a38cca67',1,'b2bf6cf50847394e','x
mode
y','4
a
1',0,'random','drawn at random',1.79890899078872871404e+09,2,1,0,0,'done',3.71827500021026935428e-03,1.7989089907998814583e+09,4.1,4.1,0.1,X'000000000000F03F000000CEFF436B3F9A9999999999B93F0000000000000040000000CEFF436B3F6666666666661040',0,'','host',372,'',12);
INSERT INTO "trials" VALUES(11,'16ac1e95a9d730cc00a7294aef6a9c8a20aab9ef74bfdc09edae9c3716e8da4e',1,'b2bf6cf50847394e','x
mode
y','3
a
1',0,'sa','sweep 1, step x',1.79890899079703021042e+09,1,1,0,0,'done',5.6048540000119828619e-03,1.79890899080968642235e+09,3.1,3.1,0.1,X'000000000000F03F0000203A561F6B3F9A9999999999B93F00000000000000400000203A561F6B3FCDCCCCCCCCCC0840',0,'','host',371,'',13);
INSERT INTO "trials" VALUES(12,'f7178dfc22e535b626db91cdbb04ff184beeb6bc1b32da6049b07c0f9c8e1880',1,'b2bf6cf50847394e','x
mode
y','3
a
2',0,'base','sweep 1, step x',1.79890899080621123311e+09,2,1,0,0,'done',1.30246720000286586582e-02,1.79890899082638096805e+09,3.2,3.2,0.1,X'000000000000F03F0000E0DBD3598A3F9A9999999999B93F00000000000000400000E0DBD3598A3F9A99999999990940',0,'','host',372,'',14);
INSERT INTO "trials" VALUES(13,'7ceb0580e60bf1f413884b2324c3cd95c16215b4d3a489199eced8b005364340',1,'b2bf6cf50847394e','x
mode
y','3
b
1',0,'random','drawn at random',1.79890899081836795809e+09,1,1,0,0,'done',3.69164499988983152434e-03,1.79890899082947397233e+09,3.1,3.1,0.1,X'000000000000F03F0000C071BC35623F9A9999999999B93F00000000000000400000C00914FD663FCDCCCCCCCCCC0840',0,'','host',371,'',15);
INSERT INTO "trials" VALUES(14,'b8a693738ba162c04547e442bcb14f028dbdc713cac768c74817e06d18457a48',1,'b2bf6cf50847394e','x
mode
y','4
b
1',0,'vsa','sweep 1, step x',1.79890899082912564276e+09,2,1,0,0,'done',7.03598800009785918518e-03,1.79890899086589956283e+09,4.1,4.1,0.1,X'000000000000F03F000080E7CCBA623F9A9999999999B93F00000000000000400000E0C9409B653F6666666666661040',0,'','host',372,'',16);
INSERT INTO "trials" VALUES(15,'91ca5da23e212ed2419a2b3ceb94a89d8eccc3ab8754ce09acf280e6f92f85ab',1,'b2bf6cf50847394e','x
mode
y','4
a
2',0,'random','drawn at random',1.79890899085630321502e+09,1,1,0,0,'done',1.29900669999187812209e-02,1.79890899089777326581e+09,4.2,4.2,0.1,X'000000000000F03F000090F773358A3F9A9999999999B93F0000000000000040000090F773358A3FCDCCCCCCCCCC1040',0,'','host',371,'',16);
INSERT INTO "trials" VALUES(16,'8fadf491287fd61422ce178e5e0885be103025b9726be19233acb2a2ec769ff3',1,'b2bf6cf50847394e','x
mode
y','4
a
2',1,'random','confirming a finalist on a fresh seed',1.79890899110195398328e+09,1,1,0,0,'done',5.66830299976572860032e-03,1.79890899114579439158e+09,4.21,4.21,0.1,X'000000000000F03F000020B35DE8643F9A9999999999B93F00000000000000400000C09DE5EE6D3FD7A3703D0AD71040',0,'','host',371,'',17);
INSERT INTO "trials" VALUES(17,'952886770ed3074575e58e436de75488f7328257c20ebaa182023ef76cb78cde',1,'b2bf6cf50847394e','x
mode
y','4
a
2',2,'random','confirming a finalist on a fresh seed',1.79890899110220599177e+09,2,1,0,0,'done',4.290128000320692081e-03,1.79890899114309167866e+09,4.22,4.22,0.1,X'000000000000F03F000070D04DBE703F9A9999999999B93F0000000000000040000070D04DBE703FE17A14AE47E11040',0,'','host',372,'',17);
INSERT INTO "trials" VALUES(18,'12025a98ed3c5913441de88ea8b438ce25d93c0f60525ce08e81d0f49ec34c87',1,'b2bf6cf50847394e','x
mode
y','4
a
2',3,'random','confirming a finalist on a fresh seed',1.79890899115015196795e+09,1,1,0,0,'done',4.56789799955004127696e-03,1.7989089911753358841e+09,4.23,4.23,0.1,X'000000000000F03F000020664208723F9A9999999999B93F0000000000000040000020664208723FEC51B81E85EB1040',0,'','host',371,'',18);
INSERT INTO "trials" VALUES(19,'dd21e72a69010032349b2c6ea0e6f913cac3137e2b6d437309b1fd1f30e2f732',1,'b2bf6cf50847394e','x
mode
y','4
a
2',4,'random','confirming a finalist on a fresh seed',1.79890899115033507348e+09,2,1,0,0,'done',1.17347430004883790388e-02,1.7989089911838023663e+09,4.24,4.24,0.1,X'000000000000F03F000048EA6A16873F9A9999999999B93F0000000000000040000048EA6A16873FF6285C8FC2F51040',0,'','host',372,'',19);
INSERT INTO "trials" VALUES(20,'997db7cb3afd0663a85b6146c33d2a3531237891c0c91ff137b383ef64d5fc50',1,'b2bf6cf50847394e','x
mode
y','4
a
2',5,'random','confirming a finalist on a fresh seed',1.79890899118287849421e+09,1,1,0,0,'done',1.9227859000238822773e-02,1.79890899123582172396e+09,4.25,4.25,0.1,X'000000000000F03F000060F065DF873F9A9999999999B93F0000000000000040000060F065DF873F0000000000001140',0,'','host',371,'',20);
INSERT INTO "trials" VALUES(21,'81598d93339367ea7bdfcc352bc15897b9ad192833e4d56cd6d55420c047c5e1',1,'b2bf6cf50847394e','x
mode
y','4
a
1',1,'random','confirming a finalist on a fresh seed',1.79890899121421480181e+09,2,1,0,0,'done',6.53414799944584956392e-03,1.79890899125095558167e+09,4.11,4.11,0.1,X'000000000000F03F00009091D250793F9A9999999999B93F000000000000004000009091D250793F713D0AD7A3701040',0,'','host',372,'',21);
INSERT INTO "trials" VALUES(22,'76644c9c971a0ed1f93292c032e16cad5abac9de8da2fbca21415bf4070c59a5',1,'b2bf6cf50847394e','x
mode
y','4
a
1',2,'random','confirming a finalist on a fresh seed',1.79890899124244070051e+09,1,1,0,0,'done',1.14794940000138012692e-02,1.79890899128272175786e+09,4.12,4.12,0.1,X'000000000000F03F000010A2B3A1863F9A9999999999B93F0000000000000040000010A2B3A1863F7B14AE47E17A1040',0,'','host',371,'',22);
INSERT INTO "trials" VALUES(23,'89b92d7c3ee82d82b2305aabeb33bd7b8be4364782466bf083564bcc1fa3869e',1,'b2bf6cf50847394e','x
mode
y','4
a
1',3,'random','confirming a finalist on a fresh seed',1.79890899127034497263e+09,2,1,0,0,'done',1.49983450000945595093e-02,1.79890899131122565272e+09,4.13,4.13,0.1,X'000000000000F03F00004084C2E48D3F9A9999999999B93F000000000000004000004084C2E48D3F85EB51B81E851040',0,'','host',372,'',23);
INSERT INTO "trials" VALUES(24,'e9c523afe6bb8ea53aaa7430bc76b2bb194c81d8f08e1f1882f09c82a93ca3fb',1,'b2bf6cf50847394e','x
mode
y','4
a
1',4,'random','confirming a finalist on a fresh seed',1.79890899129426860814e+09,1,1,0,0,'done',0.00885596300031466,1.79890899132984113687e+09,4.14,4.14,0.1,X'000000000000F03F0000E053337D7C3F9A9999999999B93F00000000000000400000E053337D7C3F8FC2F5285C8F1040',0,'','host',371,'',24);
INSERT INTO "trials" VALUES(25,'aaff598b3fe37040db3ccf4e6ccc9bbe2ba133a3b91853d799369cf424fc8c7f',1,'b2bf6cf50847394e','x
mode
y','4
a
1',5,'random','confirming a finalist on a fresh seed',1.798908991318350792e+09,2,1,0,0,'done',1.06209539999326807446e-02,1.79890899135880398748e+09,4.15,4.15,0.1,X'000000000000F03F0000F0F1A966853F9A9999999999B93F00000000000000400000F0F1A966853F9A99999999991040',0,'','host',372,'',24);
CREATE INDEX trials_by_revision ON trials (revision);
CREATE INDEX trials_by_id ON trials (id);
CREATE INDEX live_trials ON trials (number) WHERE status IN ('running', 'paused');
COMMIT;
