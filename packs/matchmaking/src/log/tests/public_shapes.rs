//! Made-up rows under the column names of well-known public data sets.

use super::*;

#[test]
fn tennis() {
    let atp = "tourney_id,tourney_name,surface,tourney_date,match_num,winner_id,winner_seed,winner_name,loser_id,\
               loser_name,score,best_of,round,w_ace,l_ace,winner_rank,winner_rank_points,loser_rank,loser_rank_points\n\
               2024-1,Open,Hard,20240331,300,101,1,Ann A,102,Bob B,6-4 6-4,3,F,5,2,40,900,3,4000";
    assert_eq!(read(atp).0.played_at, [MARCH_31]);
    assert_results(&[
        (atp, "", "101 > 102"),
        (
            "ATP,Location,Tournament,Date,Round,Best of,Winner,Loser,WRank,LRank,WPts,LPts,W1,L1,W2,L2,Wsets,Lsets,Comment\n\
             1,Doha,Open,31/03/2024,1st Round,3,Ann A.,Bob B.,40,3,900,4000,6,4,7,5,2,0,Completed",
            "",
            "Ann A. > Bob B.",
        ),
        (
            "Tournament,Date,Player_1,Player_2,Winner,Rank_1,Rank_2,Pts_1,Pts_2,Score\n\
             Open,2024-03-31,Ann A.,Bob B.,Bob B.,3,40,4000,900,4-6 4-6",
            "",
            "2:Bob B. > 1:Ann A.",
        ),
    ]);
}

#[test]
fn ball_games() {
    assert_results(&[
        (
            "Div,Date,Time,HomeTeam,AwayTeam,FTHG,FTAG,FTR,HTHG,HTAG,HTR,HS,AS,B365H,B365D,B365A\n\
             E0,31/03/2024,15:00,Leeds,Brighton & Hove,0,1,A,0,0,D,9,4,2.1,3.2,3.5\n\
             E0,31/03/2024,17:00,York,Hull,1,1,D,1,0,H,9,4,2.1,3.2,3.5",
            "",
            "away:Brighton & Hove > home:Leeds; away:Hull = home:York",
        ),
        (
            "id,country_id,season,date,match_api_id,home_team_api_id,away_team_api_id,home_team_goal,away_team_goal\n\
             1,1,2023/2024,2024-03-31 00:00:00,4924,9987,9993,2,1",
            "",
            "home:9987 > away:9993",
        ),
        (
            "GAME_DATE_EST,GAME_ID,HOME_TEAM_ID,VISITOR_TEAM_ID,SEASON,TEAM_ID_home,PTS_home,TEAM_ID_away,PTS_away,HOME_TEAM_WINS\n\
             2024-03-31,222,161,162,2023,161,99,162,101,0",
            "",
            "away:162 > home:161",
        ),
        (
            "date,season,neutral,playoff,team1,team2,elo1_pre,elo2_pre,elo_prob1,elo1_post,elo2_post,score1,score2\n\
             2024-03-31,2024,0,,BOS,NYK,1600,1500,0.7,1590,1510,90,95",
            "",
            "2:NYK > 1:BOS",
        ),
        (
            "Season,DayNum,WTeamID,WScore,LTeamID,LScore,WLoc\n2024,20,1228,81,1328,64,N",
            "",
            "1228 > 1328",
        ),
    ]);
}

#[test]
fn fights_cricket_and_races() {
    assert_results(&[
        (
            "R_fighter,B_fighter,Referee,date,Winner,title_bout\nAnn,Bob,Cy,2024-03-31,Red,False",
            "",
            "red:Ann > blue:Bob",
        ),
        (
            "id,season,date,team1,team2,toss_winner,result,winner\n1,2024,2024-03-31,Pune,Goa,Pune,normal,Goa\n\
             2,2024,2024-04-01,Pune,Agra,Pune,no result,",
            "",
            "2:Goa > 1:Pune",
        ),
        (
            "resultId,raceId,driverId,constructorId,grid,position,positionText,positionOrder,points,time,rank\n\
             1,18,1,1,1,1,1,1,10,1:34:50.616,2\n2,18,2,2,5,\\N,R,2,0,\\N,1",
            "",
            "1 > 2",
        ),
    ]);
}

#[test]
fn chess() {
    let pgn = "Event,White,Black,Result,UTCDate,UTCTime,WhiteElo,BlackElo,WhiteRatingDiff,BlackRatingDiff\n\
               Blitz,\"Lee, Ann\",\"Ng, Bob\",0-1,2024.03.31,00:00:07,1901,1896?,-11,11\n\
               Blitz,\"Lee, Ann\",\"Ng, Bob\",1/2-1/2,2024.03.31,00:10:00,1890,?,0,0\n\
               Blitz,\"Lee, Ann\",\"Ng, Bob\",*,2024.03.31,00:20:00,1890,1907,,";
    let log = read(pgn).0;
    assert_eq!(log.played_at, [MARCH_31 + 7, MARCH_31 + 600]);
    assert_eq!(values_of(&log, &log.seats.rating_before, "Lee, Ann"), [1901.0, 1890.0]);
    assert_results(&[
        (pgn, "", "black:Ng, Bob > white:Lee, Ann; black:Ng, Bob = white:Lee, Ann"),
        (
            r#"{"id":"q7","rated":true,"speed":"blitz","createdAt":1711843200000,"status":"mate","players":{"white":{"user":{"name":"Ann","id":"ann"},"rating":1500},"black":{"user":{"name":"Bob","id":"bob"},"rating":1600}},"winner":"black"}
               {"id":"q8","rated":true,"speed":"blitz","createdAt":1711843300000,"status":"draw","players":{"white":{"user":{"name":"Ann","id":"ann"},"rating":1495},"black":{"user":{"name":"Bob","id":"bob"},"rating":1605}}}"#,
            "",
            "black:bob > white:ann; black:bob = white:ann",
        ),
        (
            "white_username,black_username,white_rating,black_rating,white_result,black_result,time_class\n\
             ann,bob,1500,1500,win,checkmated,blitz\nann,cy,1508,1500,timeout,win,blitz\n\
             bob,cy,1492,1508,repetition,repetition,blitz\nbob,di,1492,1500,resigned,win,blitz",
            "",
            "white:ann > black:bob; black:cy > white:ann; black:cy = white:bob; black:di > white:bob",
        ),
    ]);
}

#[test]
fn league_of_legends() {
    let slots = "League,Year,blueTeamTag,bResult,rResult,redTeamTag,gamelength,blueTop,blueTopChamp,blueMiddle,\
                 redTop,redTopChamp,redMiddle\nNA,2024,AAA,0,1,BBB,40,ann,Ahri,bob,cy,Gnar,di";
    assert_results(&[
        (slots, "", "red:cy+di > blue:ann+bob"),
        (
            slots,
            "team_a=blueTop,blueMiddle team_b=redTop,redMiddle a_won=bResult",
            "red:cy+di > blue:ann+bob",
        ),
        (
            "gameid,league,date,game,participantid,side,position,playername,playerid,teamname,result,kills\n\
             G1,NA,2024-03-31 07:44:08,1,1,Blue,top,Ann,oe:1,AAA,0,2\nG1,NA,2024-03-31 07:44:08,1,6,Red,top,Bob,oe:2,BBB,1,4\n\
             G1,NA,2024-03-31 07:44:08,1,100,Blue,team,,,AAA,0,2\nG1,NA,2024-03-31 07:44:08,1,200,Red,team,,,BBB,1,4",
            "",
            "Red:oe:2 > Blue:oe:1",
        ),
        (
            r#"{"metadata":{"matchId":"NA1_1","participants":["u1","u2"]},"info":{"gameCreation":1711843200000,"gameId":1,"gameMode":"CLASSIC","participants":[{"participantId":1,"placement":0,"puuid":"u1","summonerName":"Ann","teamId":100,"win":false},{"participantId":2,"placement":0,"puuid":"u2","summonerName":"Bob","teamId":200,"win":true}],"queueId":420,"teams":[{"teamId":100,"win":false},{"teamId":200,"win":true}]}}"#,
            "",
            "200:u2 > 100:u1",
        ),
    ]);
}

#[test]
fn dota_and_shooters() {
    assert_results(&[
        (
            "match_id,account_id,hero_id,player_slot,radiant_win\n1,11,5,0,False\n1,4294967295,6,1,False\n1,13,7,128,False",
            "",
            "dire:13 > radiant:(anonymous 1)+11",
        ),
        (
            "match_id,start_time,radiant_team_id,radiant_name,dire_team_id,dire_name,radiant_score,dire_score,radiant_win\n\
             1,1711843200,11,AAA,12,BBB,20,31,True",
            "",
            "radiant:11 > dire:12",
        ),
        (
            "date,team_1,team_2,_map,result_1,result_2,map_winner,starting_ct,ct_1,t_2,event_id,match_id,rank_1,rank_2,map_wins_1,map_wins_2,match_winner\n\
             2024-03-31,AAA,BBB,Dust2,0,16,2,2,0,1,5151,234,62,63,2,1,1\n2024-03-31,AAA,BBB,Nuke,16,9,1,2,9,6,5151,234,62,63,2,1,1",
            "",
            "2:BBB > 1:AAA; 1:AAA > 2:BBB",
        ),
        (
            "Id,groupId,matchId,kills,matchType,winPlace\nu1,g1,m1,0,duo,2\nu2,g1,m1,3,duo,2\nu3,g2,m1,1,duo,1",
            "player=Id team=groupId",
            "g2:u3 > g1:u1+u2",
        ),
        (
            "date,game_size,match_id,match_mode,party_size,player_kills,player_name,team_id,team_placement\n\
             2024-03-31T20:59:40+0000,2,m1,tpp,2,0,ann,4,2\n2024-03-31T20:59:40+0000,2,m1,tpp,2,0,bob,5,1",
            "",
            "5:bob > 4:ann",
        ),
    ]);
}
