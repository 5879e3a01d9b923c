// Unicode 17.0. Written by scripts/unicode-tables.js: do not edit.

constexpr std::string_view kCategoryRuns =
     "wB^t_oaq_oak_l_o_p_o_j_o`fho`pao`^xk_o_l_r_i_r__xk_p_l_p_wB_t_o_qbs_o_r_s_b_m_p_x_s_r_s_p_"
     "h`r___o`r_h_b_n_hao_^up_^e_vp__f^___^___^___^___^___^___^___^___^___^___^___^___^___^___^_"
     "__^___^___^___^___^___^___^___^___^___^___^___^___^__`^___^___^___^___^___^___^___^__`^___"
     "^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^`"
     "__^___^__a^`__^___^`__^a_`^b__^`__^a_a^`__^`__^___^___^`__^__`^___^`__^a__^___^`_`b_^__abb"
     "^_`___^_`___^_`___^___^___^___^___^___^___^___^__`^___^___^___^___^___^___^___^___^__`^_`_"
     "__^___^a__^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___"
     "^___^___^___^___^___^___^___^___^__e^`__^`_`^___^b__^___^___^___^__Ccb`_xaprbajrlacrea_r_a"
     "_rocDn^___^___a_r_^___{`a__ao_^_{br`^_o_^a{_^_{_^`__^o{_^g_Ba^__`^a_a^___^___^___^___^___^"
     "___^___^___^___^___^___^__c^___p_^___^`_`^Bq_Bn^___^___^___^___^___^___^___^___^___^___^__"
     "_^___^___^___^___^___^___s_cce`^___^___^___^___^___^___^___^___^___^___^___^___^___^___^__"
     "_^___^___^___^___^___^___^___^___^___^___^___^___^`__^___^___^___^___^___^__`^___^___^___^"
     "___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^__"
     "_^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___{"
     "_^Bd{`a_od_Bgo_j_{`s`q_{_cBkj_c_o_c`o_c`o_c_{fby{bbbo`{ixdpao`q_o`s`cio_x_oabB^a_bhcsfhobb"
     "`c_bDao_b_cex_s_cda`c`s_cbb`fhbas`b_ol{_x_b_c_b|cy{`bCwcib_{lfhbB_cga`s_oaa_{`c_q`btcba_cg"
     "a_caa_cc{`om{_bwca{`o_{_bi{cbvr_bex`{ccgbBga_cvx_cB^d_bBtc_d_c_b_dacfdbc_d`b_cebhc`o`fho_a"
     "_bmc_d`{_bf{`b`{`bt{_be{_b_{abb{`c_b_dacb{`d`{`d`c_b_{fd_{bb`{_bac`{`fhb`q`hds_q_b_o_c_{`c"
     "`d_{_bd{bb`{`bt{_be{_b`{_b`{_b`{`c_{_dac`{bc`{`ca{ac_{ebb{_b_{efhc`bac_o_{hc`d_{_bg{_ba{_b"
     "t{_be{_b`{_bc{`c_b_dacc{_c`d_{_d`c_{`b_{mb`c`{`fho_q_{eb_cd{_c_d`{_bf{`b`{`bt{_be{_b`{_bc{"
     "`c_b_d_c_d_cb{`d`{`d`c_{ec`d_{bb`{_bac`{`fhs_b_hd{hc_b_{_bd{aba{_bb{ab`{_b_{_b`{ab`{aba{ab"
     "j{bd`c_d`{ada{_dac_{`b_{dd_{lfhhasdq_s_{cc_dac_bf{_ba{_bu{_bn{`c_b_cadb{_ca{_cb{ec`{_ba{_b"
     "`{`b`c`{`fh{eo_hes_b_c_d`o_bf{_ba{_bu{_bh{_bc{`c_b_d_c_dc{_c_d`{_d`c`{ed`{cba{_b`c`{`fh{_b"
     "`d_{jc`d`bg{_ba{_bBgc`b_dacb{_da{_dac_b_s_{bbad_hebac`{`fhhgs_bd{_c_d`{_bp{abv{_bg{_b_{`be"
     "{ac_{bdaca{_c_{_df{dfh{`d`o_{jbBnc_b`ce{bq_bda_cfo_fho`{Bcb`{_b_{_bc{_bv{_b_{_bhc_b`cgb_{`"
     "bc{_a_{_ce{_fh{`bb{B^b_saoms_o_sac`sdfhhhs_c_s_c_s_c_k_l_k_l_d`bf{_bBb{bcld_cco_c`bcci{_cB"
     "b{_sfc_sd{_s`ocsbo`{BcbBid`cbd_cdd_c`d`c`b_fhodbdd`c`bbcab_dab`debacbbkc_d`c`ddc_b_d_fhdac"
     "_s`^Bd{_^_{c^_{`_Bio_a__abKg{_bb{`be{_b_{_bb{`bBg{_bb{`bB_{_bb{`be{_b_{_bb{`bm{_bBw{_bb{`b"
     "Ca{`caoghr{abnsh{d^Ct{`_d{`j_bBDjs_o_bot_bxk_l_{abCioagabf{ebpcad_{gbqc`d_o`{gbpc`{jbk{_ba"
     "{_c`{jbBrc`d_cedfc_d`cioaa_oaq_b_c_{`fh{dhh{dodj_obcax_c_fh{dbBaa_bBs{ebcc`bB`c_b_{cbCd{hb"
     "}{_cadbc`da{bd`c_ddca{bs_{ao`fhb|{`bc{ibBj{bbx{dfhh_{asB`buc`d`c_{`o`bBsd_c_d_ce{_c_d_c_d`"
     "cfddch{`c_fh{dfh{doea_od{`cle_c}{`cj{rcbd_bBmc_d_ccd_c_dcc_d`bf{_o`fhoeshcgsgoac`d_b|d_cbd"
     "`c`d_cab`fhbBjc_d_c`dac_d_cad`{fobbBbdfcfd`c`{aocfh{abafhb|ado`_g^___{c^Bi{`^aof{fcao_ckd_"
     "cebbc_bdc_b`d_c`b_{c_BjaB}_ka__B`aBccC^^___^___^___^___^___^___^___^___^___^___^___^___^__"
     "_^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^"
     "___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^__"
     "_^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^__g^___^___^___^___^___^"
     "___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^__"
     "_^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^__g^f_d{"
     "`^d{`_f^f_f^f_d{`^d{`_f{_^_{_^_{_^_{_^__f^f_l{`_f`f_f`f_f`f_c{__`^b`_r___ra_a{__`^b`_ra_b{"
     "`_`^b{_ra_f^cra{`_a{__`^b`_r`{_tixcjdo`m_n_k_m`n_k_m_ofu_v_xct_ogm_n_obi`oap_k_l_oip_o_i_o"
     "ht_xc{_xhh_a_{`hdpak_l_a_hhpak_l_{_ak{aqB`{lckebc_eacj{ms`^_sb^_s`__^a_`^a__s_^_s`p_^csd^_"
     "s_^_s_^_s_^bs___^b__bb__s`_`^`pc^__bs_p_s`__s_hngBa^___gbh_s`{bpcscp`sbp_s`p_s`p_sep_s}p`s"
     "`p_s_p_s}pIjsfk_l_k_l_srp`sek_l_sCop_s|pwsBfpdsCf{tsi{shBzsClhtsFup_sgp_sBtpfsDmp_sHvk_l_k"
     "_l_k_l_k_l_k_l_k_l_k_l_h|sBjpck_l_p}k_l_k_l_k_l_k_l_k_l_pnsI^pEak_l_k_l_k_l_k_l_k_l_k_l_k_"
     "l_k_l_k_l_k_l_k_l_pB}k_l_k_l_pB^k_l_pI`sBnpss`pdsBe{`sEh^Bn_Bn^___^a_`^___^___^___^b__^__`"
     "^__da`^a__^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___"
     "^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^_"
     "__^___^___^___^___^___^__`sd^___^___ca^___{cobh_o`_Bd{___{c__{`bBv{ea_o_{lc_bu{gbe{_be{_be"
     "{_be{_be{_be{_be{_be{_cB^o`m_n_m_n_oam_n_o_m_n_ogj_o`j_o_m_n_o`m_n_k_l_k_l_k_l_k_l_oca_ohj"
     "`obj_o_k_oks`oak_l_k_l_k_l_k_l_j_{B`sx{_sCw{jsGt{xsnt_oas_a_b_g_k_l_k_l_k_l_k_l_k_l_s`k_l_"
     "k_l_k_l_k_l_j_k_l`s_ggcbd`j_acs`gaa_b_o_s`{_bCt{`c`r`a`b_j_bCxo_aab_{cbBi{_bC|{_s`hbshbB^s"
     "Bd{gs_bns}{_hhs|hfs_hmsB^hhsBehmsK^bMO^sC^bCJAsa_bCDu{asBu{gbBfado`bIja_oabnfhb`{r^___^___"
     "^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___b_c_ea"
     "o_cho_a_^___^___^___^___^___^___^___^___^___^___^___^___^___^___a`c`bCdghc`od{fruagr`^___^"
     "___^___^___^___^___^__a^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^___^__"
     "_^___^___^___^___^___^___^___^___^___^___^___^___^___^___a__f^___^___^`__^___^___^___^___a"
     "_r`^___^___b_^___^__a^___^___^___^___^___^___^___^___^___^___^c__^c__^___^___^___^___^___^"
     "___^___^b__^___^`__^___^___^___^___^___^___^___^_{rab^___b_a`__bec_bac_bbc_bud`c`d_sbc_{ah"
     "ds`q_s_{dbBrob{fd`bBpdnc`{fo`fh{dcpbdoab_o_b`c_fhbzcfo`bucid`{io_b{{acad_bBmc_d`cbd`c`daok"
     "{_a_fh{bo`bcc_a_bgfhbc{_bBgcdd`c`d`c`{gbac_bfc_d_{`fh{`obbna_bdsab_d_c_d_bBpc_b_cab`c`bcc`"
     "b_c_b_{vb`a_o`bid_c`d`o`b_a`d_c_{hbd{`bd{`bd{gbe{_be{__Bir_ab_ga_r`{b_CnbBad`c_d`c_d`o_d_c"
     "_{`fh{dbBFNb{jbu{bbBo{byEA^zMI^bLl{`bDh{Bd_e{j_c{cb_c_bhp_bk{_bc{_b_{_b`{_b`{_bDjrosnbLil_"
     "k_snbC^s`bBtsf{B^bjq_sacnoek_l_o_{dcno_j`i`k_l_k_l_k_l_k_l_k_l_k_l_k_l_k_l_o`k_l_obiaoa{_o"
     "bj_k_l_k_l_k_l_oap_j_pa{_o_q_o`{bbc{_bEe{`x_{_oaq_oak_l_o_p_o_j_o`fho`pao`^xk_o_l_r_i_r__x"
     "k_p_l_p_k_l_o_k_l_o`bha_bBka`b}{abd{`bd{`bd{`ba{aq`p_r_s_q`{_s_pbs`{hxas`{`bj{_bx{_bq{_b`{"
     "_bm{`bl{B`bDy{coa{bhBk{asggBshbsoh`sa{_sk{as_{BmsBkc_{E`b{{abBo{mc_hy{bbB^hb{gbrg_bfg_{cbB"
     "dcc{cb|{_o_bBb{bbfo_gc{Bh^Bf_BfbCl{`fh{d^Bb{b_Bb{bbBf{fbBr{io_^i{_^m{_^e{_^`{__i{__m{__e{_"
     "_`{abBr{jbJu{gbt{hbf{vad{_aBh{_ag{Ccbd{`b_{_bBj{_b`{ab_{`bu{_o_hfbus`heb}{fhg{Bnbq{_b`{chc"
     "bthd{ao_bx{co_bx{BdbBv{bh`b`hn{`hBlb_ca{_c`{ccbbb{_ba{_b{{`ca{bc_hg{eog{eb{h`o_b{ha{B^bfs_"
     "bzc`{bhcoe{gbBt{aoebt{`hfbq{chfbp{eob{jhe{CnbCg{Bu^Bq{k_Bq{ehdbBbcb{ffh{dfhbba_b_^t{accj_a"
     "__t{fp`{Gnh}{_bBh{_c`j_{`b`{nbaa_b`{fo_sf{B_cdb{hhb_{fbtcihboc{tbpcbob{Bdbshe{rbu{gd_c_d_b"
     "Bscmoe{bhrfhc_b`c`b_{gcad_bBkdacbd`c`o`x_obc_{hx_{`bw{efh{dcabBbccd_cf{_fhobb_d`b_{fbBac_o"
     "`b_{gc`d_bBndacgd`bbobcbo_d_c_fhb_o_b_oa{_hr{ibp{_bwdacad`c_d_c`odc_b`c_{B|be{_b_{_bb{_bm{"
     "_bho_{dbBmc_dacf{cfh{dc`d`{_bf{`b`{`bt{_be{_b`{_bc{_c`b_d`c_db{`d`{`da{`b_{dd_{cbcd`{`ce{a"
     "cc{ibh{_b_{`b_{_bBd{_b_dacd{_d_{`d_{_db{_d`c_d_c_b_c_b_o`{_o`{fc`{{bBsdacfd`cad_c_bbocfho`"
     "{_o_c_ba{|bBndacdd_c_dbc`d_c`b`o_b_{ffh{FdbBmdacb{`dbc`d_c`oubbc`{B`bBndacfd`c_d_c`oab_{if"
     "h{dok{qbBic_d_c_d`cdd_c_b_o_{dfh{dfr{zby{`c_d_c_d`cbd_cc{bfhh`oas_be{FwbBjdacgd_c`o_{Db^B^"
     "_B^fhhg{jbf{`b_{`bf{_b`{_bvdd{_d`{`c`d_c_b_d_b_d_c_oa{gfh{Cdbf{`bBedacb{`c`dbc_b_o_b_d_{yb"
     "_chbBfcdd_b_cbofc_{fb_cdd`cabBlckd_c`oab_oc{kbCg{eoh{Ctc_d_cad_c_d_{CvbB_o_{lfh{dbg{_bBcd_"
     "ce{_cdd_c_b_oc{hfhhq{ao`b|{`ct{_d_ced_c`d_c`{Cgbe{_b`{_bBdcd{ac_{_c`{_ceb_c_{ffh{dbd{_b`{_"
     "bB^dc{_c`{_d`c_d_c_b_{efh{dbBga_b`{bfh{Htbqc`d`o`{ec`b_d_bk{_bB`d`cc{ad`c_d_c_okfhc_{Csb_{"
     "mhssfqbso{ko_bBMx{DdgDm{_oc{ibGb{FCjbD_o`{kbCBnxnc_bdcm{hbHMy{cbBCe{NFwb|cjdacafh{DGdbBBw{"
     "eb}{_fh{bo`bCm{_fh{db|{`cco_{hbBnceocsbabo_s_{hfh{_he{_bs{cbq{NnaabBfa`oafh{Gd^B^_B^huob{c"
     "^w{`_w{BjbCi{bc_b_dBu{ecbak{C^a`o_a_c_{id`a`ga{gbOGt{BgbB^{D_bDq{BAP{ab{_ae{_a`{_bJa{mb_{{"
     "ba{`b_{lbb{fbMj{EIbbDi{cbk{abg{ebh{`s_c`o_xb{HKzsHnfhsa{asNr{dsu{msnp_{mcBl{`cu{gsDr{BzsHt"
     "{hsBe{`sBzd`casaddxfcfs`ces|cbsB{{ssC`cas_{Dxhr{jhr{jsCu{ghw{Ee^x_x^x_e{__p^x_x^_{_^`{`^_{"
     "`^`{`^b{_^f_b{___{__e{__i^x_x^`{_^b{`^f{_^e{__x^`{_^b{_^c{_^_{a^e{__x^x_x^x_x^x_x^x_x^x_x^"
     "x_z{`^wp__wp__d^wp__wp__d^wp__wp__d^wp__wp__d^wp__wp__d^___{`fBpsBA^cBusbcBpsfc_slc_s`oc{m"
     "cc{_cm{CCn_hb__r{d_d{Gsce{_co{`ce{_c`{_cc{caB|{B_c_{DnbBk{aceae{`fh{bb_s_{K^b|c_{obBjcbfh{"
     "cq_{Onbya_cbfh{Gtb|c`b_fh{bo_{G^b}{_bac_b`c_bec`bcc_{fb_a_{H^be{_bb{_b`{_bm{_bGc{`hgce{Bg^"
     "B`_B`cea_{bfh{bo`{BIohBys_haq_hb{CjhBks_hm{G`bb{_by{_b`{_b_{`b_{_bh{_bb{_b_{_b_{db_{bb_{_b"
     "_{_b_{_ba{_b`{_b_{`b_{_b_{_b_{_b_{_b_{_b`{_b_{`bb{_be{_bb{_bb{_b_{_bh{_bo{cba{_bc{_bo{Brp`"
     "{IlsBj{bsDb{jsm{`sm{_sm{_sBc{hhksF_{Bvs{{ksBj{bsg{es`{lsd{ExsHyrcsBGw{aso{ask{asGx{dsj{bs_"
     "{msj{bsBv{fsh{dsBf{fs|{`sj{bs`{lpg{BesKv{fsl{`sk{asi{asBw{_s_{bsn{`sj{bsh{esEq{_sCzfhs_{CA"
     "cbFDH^{B^bII|{`bLEl{`bOJo{mbBDl{EN`bBA|{CP`bJKi{cbBAJh{FGFMex_{|xD^{E^cHn{HPAnzHPP|{`zHPP|"
     "{`";

constexpr Property kProperties[] = {
    {Kind::kCategory, "Lu Uppercase_Letter", 0x1, ""},
    {Kind::kCategory, "Ll Lowercase_Letter", 0x2, ""},
    {Kind::kCategory, "Lt Titlecase_Letter", 0x4, ""},
    {Kind::kCategory, "Lm Modifier_Letter", 0x8, ""},
    {Kind::kCategory, "Lo Other_Letter", 0x10, ""},
    {Kind::kCategory, "Mn Nonspacing_Mark", 0x20, ""},
    {Kind::kCategory, "Mc Spacing_Mark", 0x40, ""},
    {Kind::kCategory, "Me Enclosing_Mark", 0x80, ""},
    {Kind::kCategory, "Nd Decimal_Number digit", 0x100, ""},
    {Kind::kCategory, "Nl Letter_Number", 0x200, ""},
    {Kind::kCategory, "No Other_Number", 0x400, ""},
    {Kind::kCategory, "Pc Connector_Punctuation", 0x800, ""},
    {Kind::kCategory, "Pd Dash_Punctuation", 0x1000, ""},
    {Kind::kCategory, "Ps Open_Punctuation", 0x2000, ""},
    {Kind::kCategory, "Pe Close_Punctuation", 0x4000, ""},
    {Kind::kCategory, "Pi Initial_Punctuation", 0x8000, ""},
    {Kind::kCategory, "Pf Final_Punctuation", 0x10000, ""},
    {Kind::kCategory, "Po Other_Punctuation", 0x20000, ""},
    {Kind::kCategory, "Sm Math_Symbol", 0x40000, ""},
    {Kind::kCategory, "Sc Currency_Symbol", 0x80000, ""},
    {Kind::kCategory, "Sk Modifier_Symbol", 0x100000, ""},
    {Kind::kCategory, "So Other_Symbol", 0x200000, ""},
    {Kind::kCategory, "Zs Space_Separator", 0x400000, ""},
    {Kind::kCategory, "Zl Line_Separator", 0x800000, ""},
    {Kind::kCategory, "Zp Paragraph_Separator", 0x1000000, ""},
    {Kind::kCategory, "Cc Control cntrl", 0x2000000, ""},
    {Kind::kCategory, "Cf Format", 0x4000000, ""},
    {Kind::kCategory, "Cs Surrogate", 0x8000000, ""},
    {Kind::kCategory, "Co Private_Use", 0x10000000, ""},
    {Kind::kCategory, "Cn Unassigned", 0x20000000, ""},
    {Kind::kCategory, "L Letter", 0x1f, ""},
    {Kind::kCategory, "LC Cased_Letter", 0x7, ""},
    {Kind::kCategory, "M Mark Combining_Mark", 0xe0, ""},
    {Kind::kCategory, "N Number", 0x700, ""},
    {Kind::kCategory, "P Punctuation punct", 0x3f800, ""},
    {Kind::kCategory, "S Symbol", 0x3c0000, ""},
    {Kind::kCategory, "Z Separator", 0x1c00000, ""},
    {Kind::kCategory, "C Other", 0x3e000000, ""},
    {Kind::kBinary, "Any", 0x3fffffff, ""},
    {Kind::kBinary, "Assigned", 0x1fffffff, ""},
    {Kind::kBinary, "ASCII", 0x0, "^E^"},
    {Kind::kBinary, "ASCII_Hex_Digit AHex", 0x0, "Bnhedxd"},
    {Kind::kBinary, "Alphabetic Alpha", 0x21f, "BKc_{kBC^l___`_`__CfiBnk_en_Dcebb``b_Ba_|nDdiDc`ag_a_bDh_BzjaedrBt``m_`cah`{aBxe````h_h`{a"
     "Bxcb```b_|`a_iaBxf_a_`s`tabaBxe````g`h`|_Bycaa_ah_BfcBwe_a_af`i`{aBxe_a_af`i`m_jbBxe_a_ah_"
     "h`{aCid___fp`B{_`ep_Da_`d_`n_Faqgi_BbDlj__`bubba_a`eabkj__hbDDr`|`|`|`C`qFz`B`_DtjbgG|cBwh"
     "`rCh`iaBocBnmBza|g``BwiBpqMzB`DG_BrEHtB^DMDrfB``L`_f_ucCv`Bpn__Bw_BdczjBkbBnjBc_Calj_f`Bka"
     "Bp__a``c_Bjcc_HkfCHJq_ECucDEda_`cbBIrbC__K_`CkaIaaBslBk`iaBkgg_B{aBbjp`BwaBnkl`Czg`_d_`_E{"
     "hubBxe````h_h`Crg__`__b_`Dek_aDhpHke`e{`Cpm__DhiDelI_kHud_```a___Ele`db_zhBhc_bpiBllGffGef"
     "_eCqt_lDxda__`_a__a_C`c_`_bKzbg`__BneaaCAO{oHB^__BuebC{`CGFj_BBL_e_o`e_`_cDb_DCq_`_e`c_BCo"
     "_DPfxdxdx"},
    {Kind::kBinary, "Uppercase Upper", 0x1, "BAL^nBKdxOGD^xdxdx"},
    {Kind::kBinary, "Lowercase Lower", 0x2, "Fh_m_Psge`|cD^_Br_GM__GBmB}k_B`BcBFo_k_nkGqnBKnxDMp`DNA|`Gp_E^ba`BL`bg_COAt_`a_Bh_gGMDsB|"},
    {Kind::kBinary, "White_Space space", 0x1c00000, "gcDu_"},
    {Kind::kBinary, "Emoji", 0x0, "Ba_d_chDm_b_PMk_j_Gv_t_Cxdm`Lm`j_Fd_wibaGe_He`h_g_Bxb_cg_`_```_b_`__``_a_a`fac___cji``__`_"
     "_p_``pd___`a`c_``b`i`c``_c`___`r`cd_b`_b_`_`d__`_____d_a_d_h`m_`_b___ba__i`Bnag_l_l_Lr`Oma"
     "q`Bq_b_CGx_j_BCw___NOLh_Gh_F^`j`l_`hCix_`u_r_`gs`FlB``Dn``_a`Cq`a_Ie_B}id_ve``fj_`b`_b`k``"
     "_f`g_cajafa`___b_d_a_dCtBnCdcf`baha__`a_`hHajb_IyBm_h_FwDnkaiaBw__bn`jbh"},
    {Kind::kBinary, "Emoji_Component EComp", 0x0, "Ba_d_chPOq_Gs_GOJi_HJOtxPycCNnbGADDjD^"},
    {Kind::kBinary, "Emoji_Modifier EMod", 0x0, "PJPyc"},
    {Kind::kBinary, "Emoji_Presentation EPres", 0x0, "BBIx`Gkba_`_BAg`s`BpjBi_q_k_f`o`c`f_c_s_e`__b_`_e_b`z_Ba___ba__B{av_l_BKy`Bq_b_OCFl_Gh_F|_"
     "`hCix__v_r_`c_as`FlB_jg_Cd_tjBibcjoa_aCe___Fy`B}kb_vp_x`k_CtCsBnCdd_aa`babi`egHajb_IyBm_h_"
     "FwDnkaiaBw__bn`jbh"},
    {Kind::kBinary, "Extended_Pictographic ExtPict", 0x0, "Fg_b_PMk_j_Gv_t_Cxdm`Lm`j_Fd_wibaGe_He`h_g_Bxb_cg_`_```_b_`__``_a_a`fac___cji``__`__p_``pd"
     "___`a`c_``b`i`c``_c`___`r`cd_b`_b_`_`d__`_____d_a_d_h`m_`_b___ba__i`Bnag_l_l_Lr`Omaq`Bq_b_"
     "CGx_j_BCw___NOLh_BebDbjm`m_l`BchDn`j`l_`hqBvymh_r_`g_bgudFz`Dn``_a`Cq`a_bcH|_B}id_ve``fj_`"
     "b`_b`k``_f`g_cajafa`___b_d_a_dCtBnCdcf`oa__d`kGxBdjbBvfhdBff|`jb`lgBejBm_h_FwCvflEpI^BP|"},
    {Kind::kBinary, "Regional_Indicator RI", 0x0, "PIPdx"},
    {Kind::kScript, "Latin Latn", 0x0, "C_xdxBm_m_cu_}_O_BecNAyBddBocbck_CdC_I^Lo_k_nkEk`d_y_oBgFGuB^DNF`DdaCprmBJnBi_g_bCHMteCAxx"
     "dxEBcd_Bh_gGLKc}dd"},
    {Kind::kScript, "Greek Grek", 0x0, "BLnb_a`b__b____a___r_B}lnMJdcBpcbcCr_K^t`d`Bd`d`f_______}`Bs_m_l`d_q`a_gJe_EFB|_CKOxCmo_GI"
     "C}Cd"},
    {Kind::kScript, "Cyrillic Cyrl", 0x0, "CA^Ec`FgLKniF^_Cj_IDeB^DMC^D^CLMl`HBA^B|B__"},
    {Kind::kScript, "Arabic Arab", 0x0, "DA^c_d_l_a_B^_hix_Dj_B`CnBnHnB`cCi_{HJCnPl`EnB^nDnc_EeHLa}CadfgB_dGPI^b_y_`__`__h_b____d_b"
     "______a_`__`__________`__`b_e_b_b___h_oca_c_oBr`"},
    {Kind::kScript, "Hebrew Hebr", 0x0, "CMoBufybdHKJfx_c___`_`_h"},
    {Kind::kScript, "Han Hani", 0x0, "BHE^x_CwjGtBm___wglbBObMO^C^CJA^CMI^Ll`DhDKIf`jeEIAgFDH^B^II|`LEl`OJomBDlEN`BA|CP`JKicBAJh"},
    {Kind::kScript, "Hiragana Hira", 0x0, "BIC_CtdaLPL_I}p_{aCAFk_"},
    {Kind::kScript, "Katakana Kana", 0x0, "BIF_Cx`aHnnGnBm_CvGGAlh_BkFICpb_e_`__I}aBp_lb"},
    {Kind::kScript, "Hangul Hang", 0x0, "II^I^PBl`I_C|Do}C_}DLH_{BEaBFNbjubBoBDNb}ad`d`d`a"},
    {Kind::kScript, "Thai", 0x0, "HA_Bxcz"},
    {Kind::kScript, "Devanagari Deva", 0x0, "EI^Cobm`xEPL^B^DJA^h"},
};
