// Unicode 17.0. Written by scripts/unicode-tables.js: do not edit.

constexpr std::string_view kRunCategories =
     "wtoqoklopojofopo^kolrir_kplpwtoqsorsbmpxsrsphr_orhbnho^p^_p_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_"
     "^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_"
     "^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_b^_b^`_^`_^`_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^`_"
     "^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_b_ararararar"
     "c^_^_ar^_{a_o^{r^o^{^{^_^{^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_p^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^"
     "_^_^_^_^_sce^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_"
     "^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_{^{a"
     "o_oj{sq{cjcocococ{b{bo{xpoqoscoxobabcfobcbobcxscacscbfbsbo{xbcbc{bcb{fbcasoa{cqbcacacac{o{"
     "bc{o{b{brbx{cbacxcdbcdcbdcdcdbcbcofoabcd{b{b{b{b{b{b{cbdc{d{dcb{d{b{bc{fbqhsqboc{cd{b{b{b{"
     "b{b{b{b{c{dc{c{c{c{b{b{fcbco{cd{b{b{b{b{b{b{cbdc{cd{dc{b{bc{foq{bc{cd{b{b{b{b{b{b{cbdcdc{d"
     "{dc{cd{b{bc{fsbh{cb{b{b{b{b{b{b{b{b{b{dcd{d{dc{b{d{fhsqs{cdcb{b{b{b{cbcd{c{c{c{b{b{bc{f{oh"
     "sbcdob{b{b{b{b{cbdcd{cd{dc{d{b{bc{f{bd{cdb{b{bcbdc{d{dcbs{bdhbc{fhsb{cd{b{b{b{b{b{c{dc{c{d"
     "{f{do{bcbc{qbacofo{b{b{b{b{b{bcbcb{b{a{c{f{b{bsososcsfhscscscklkldb{b{cdcocbc{c{scs{soso{b"
     "dcdcdcdcbfobdcbcbdbdbcbcdcdcbdfdcs^{^{^{_oa_b{b{b{b{b{b{b{b{b{b{b{b{b{b{b{b{coh{bs{^{_{jbs"
     "obtbkl{bogb{bcd{bcdo{bc{b{b{c{bcdcdcdcoaoqbc{f{h{ojocxcf{bab{bcbcb{b{b{cdcd{dcdc{s{ofb{b{b"
     "{b{fh{sbcdc{obdcdc{cdcdcdc{cf{f{oao{cec{c{cdbcdcdcdcdb{ofoscsocdbdcdcdcbfbcdcdcdcd{obdcdc{"
     "of{bfbao_^_{^{^o{cocdcbcbcbdcb{_a_a_ac^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_"
     "^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_"
     "^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_"
     "^_^_^_^_^_^_^_^_^_{^{_^_^_{^{_{^{^{^{^_^_{_`_`_`_{_^`r_r_{_^`r_{_^{r_^r{_{_^`r{txjomnkmnkm"
     "ouvxtomnoiopklopoiotx{xha{hpklahpkl{a{q{cecec{s^s^s_^_^_s^sp^s^s^s^s^s_^_b_s_^p^_sps_shg^_"
     "ghs{pspspspspspspspspspsklklspsklspspsps{s{hshspspspspsklklklklklklklhspklpklklklklklpspkl"
     "klklklklklklklklklklpklklpklpspsps{s^_^_^_^_^_^_^_^_^_a^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^"
     "_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_s^_^_c^_{oho_{_{_{b{ao{cb"
     "{b{b{b{b{b{b{b{b{comnmnomnomnojojomnomnklklklkloaojojokosoklklklklj{s{s{s{stosabgklklklklk"
     "lsklklklkljklsgcdjasgabos{b{crabjboab{b{b{shsbs{sbs{hshshshshsbsbab{s{baobaobfb{^_^_^_^_^_"
     "^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_bceocoa^_^_^_^_^_^_^_^_^_^_^_^_^_^_acbgco{rar^_^_^_^_^"
     "_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_a_^_^_^_^_^_^_^_ar^_^_b"
     "^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^_^{a^_ba_bcbcbcbdcdsc{hsqs{bo"
     "{dbdc{of{cbobobcfbcobcd{ob{cdbcdcdcdo{af{obcabfb{bcdcdc{bcbcd{f{obabsbdcdbcbcbcbcbcb{baobd"
     "cdobadc{b{b{b{b{b{_ra_ar{_bdcdcdodc{f{b{b{b{yzb{b{_{_{bcbpb{b{b{b{b{brsblksbsbs{bqscoklo{c"
     "ojiklklklklklklklklokloio{ojklklklopjp{oqo{b{b{x{oqoklopojofopo^kolrir_kplpkloklobabab{b{b"
     "{b{b{qprsq{sps{xs{b{b{b{b{b{b{b{o{h{sghshs{s{s{sc{b{b{ch{bh{bgbg{bc{b{ob{bog{^_b{f{^{_{b{b"
     "{o^{^{^{^{_{_{_{_{b{b{b{b{a{a{a{b{b{b{b{b{b{ohbshb{h{b{b{hbh{ob{ob{b{hbh{hbc{c{cb{b{b{c{ch"
     "{o{bhobh{bsbc{ho{b{ob{hb{hb{o{h{b{^{_{hbc{f{fbab^{cja_{p{h{b{cj{b{bab{os{cbhb{bcho{bco{bh{"
     "b{dcdbco{hfcbcb{cdbdcdcoxoc{x{b{f{cbcdc{fobdb{bcob{cdbdcdbocodcfbobo{h{b{bdcdcdcocbc{b{b{b"
     "{b{bo{bcdc{f{cd{b{b{b{b{b{b{cbdcd{d{d{b{d{bd{c{c{b{b{b{b{bdc{d{d{d{dcdcbcbo{o{c{bdcdcdcbof"
     "o{ocb{bdcdcdcdcbob{f{bdc{dcdcobc{bdcdcdcob{f{o{bcdcdcdcbo{f{f{b{cdcdcdc{fhosb{bdcdco{^_fh{"
     "b{b{b{b{bd{d{cdcbdbdco{f{b{bdc{cdcbobd{bcbcdbcoc{bcdcbcdcobo{b{o{cdcdcd{bo{f{b{bdc{cdcbo{f"
     "h{ob{c{dcdcdc{b{b{bc{c{c{cbc{f{b{b{bd{c{dcdcb{f{bab{f{bcdo{cbdb{bdc{dcdcofc{b{hsqs{ob{g{o{"
     "b{bo{bxcbc{b{b{bcdcf{b{b{f{ob{f{b{co{bcosaos{f{h{b{b{abaof{^_ho{^{_{b{cbd{ca{aoac{dag{b{b{"
     "b{a{a{a{b{b{b{b{b{b{b{b{b{b{scox{sfs{s{s{sp{c{c{s{s{s{sdcsdxcscscs{scs{h{h{s{h{^_^_{_^_^{^"
     "{^{^{^{^_{_{_{_^_^{^{^{^{_^{^{^{^{^{_^_^_^_^_^_^_{^p_p_^p_p_^p_p_^p_p_^p_p_^_{fscscscscso{"
     "c{c{_b_{_{c{c{c{c{c{a{c{b{ca{f{bs{bc{bcf{q{bacf{bcbf{o{b{bcbcbcbc{ba{b{b{b{b{b{hc{^_ca{f{o"
     "{hshqh{hsh{b{b{b{b{b{b{b{b{b{b{b{b{b{b{b{b{b{b{b{b{b{b{b{b{b{b{b{b{b{b{b{b{b{p{s{s{s{s{s{s"
     "{hs{s{s{s{s{s{srs{s{s{s{s{s{s{s{s{s{s{s{s{p{s{s{s{s{s{s{s{s{s{s{sfs{b{b{b{b{b{b{b{b{x{x{c{"
     "z{z{";

constexpr std::string_view kRunLengths =
     "B^_a_a______`h`a`x______x____B___b____________`__`____a_u_ev_f____________________________"
     "___________________________`_______________`______________________________________________"
     "`____a`___`_a`b_`_aa`_`_____`__`__`_a___``__ab________________________`_________________`_"
     "____a__________________________________________________________e`_``__b________Cc`xpbjlce_"
     "__oDn________`_a__b`__a___`_o_gBa_`aa_______________________c_____``BqBn__________________"
     "_________________c`______________________________________________________`____________`___"
     "__________________________________________________________________________________________"
     "____Bd`_dBg__``__Bk___`_`__fybb`ida`_``i__aB^_hshb`_Da__e__d``_b`ha`_l____|y`Cwi_lhB_g`_a_"
     "`_`tb_g_a_c`m_wa`__icv_e`cgBg_v_B^_Bt____afb_`_eh``h__m_`_f```t_e__ab`__ab````__f_b`_a``h`"
     "`d_____``__db``t_e_`_`_``__a`b``aa_eb__eh`a__h`__g_a_t_e_`_c`__ac_`__`_`_m```h__e_d__`_f``"
     "`t_e_`_c`_____b````_e`_b`_a``h__dh___daa_ba`___`a`aaajb`_`aa_a_`_d_lhad__c_a_f_a_u_n`__ab_"
     "a_be`_a_`````he_e___`_f_a_u_h_c`____c__`_``e`ca_```h_`_j``g_a_Bg`_ab_a_a___ba_ea``hg_d__`_"
     "pav_g__`ea_baa___fdh``_jBn_`eb_d_f_h`Bc`___c_v___h_`g_`c___e_h`bB^_am__a`dhh__________`f_B"
     "bbl_c_`ci_Bb_f_d_`cb`BcBi`b_d_```_hdd``ba_a`eabk_``d___ha_`Bd__c_`Bi__aKg_b`e___b`Bg_b`B__"
     "b`e___b`m_Bw_b`Ca`agranhdCt`d`_BDj__o_x__aCiaafepa_gq`_`gp`jk_a_`jBr`_ef_`ia_a___`hdhdd_ba"
     "__hdBa_Bsec`B`__cCdh}_ab`ab`_dab_a`h|`ciBjbxdh_aB`u``_``Bs___e____`fdh`_hdhde_d`l_}`jrb_Bm"
     "__c__c_`f_`hehgga`_|_b``_a`hBj__`a__a`fbBbff``achaah|d`g__cBi`affa_k_eb_d_`_`_cBjB}k_B`BcC"
     "^_________________________________________________________________________________________"
     "____________________________________________________________g_____________________________"
     "____________________________________________________________________gfd`d`ffffd`d`f_______"
     "_ffl`ffffffc_`b___aa_`b_ab``b_afca`a_`b_`_icd`___`___f__c_g__b`a___i___h_c_h__`da___ha___k"
     "aB`lkb_ajm`_b_`_a`a___`_cd______b__b_b_```c_b__`__nBa__b_`bcc`b_`_`_e_}``___}Ijf____r`e__C"
     "o_|wBfdCftisBzCltFu_g_BtfDm_Hv______________|Bjc__}__________nI^Ea______________________B}"
     "____B^__I`Bns`dBe`EhBnBn__a`______b__`_d`a________________________________________________"
     "__________________________________________________`d____a__cb_`Bd__c_`Bve__l_uge_e_e_e_e_e"
     "_e_e_B^`____a_____g_`____`__________c_h`b___k`a_________B`x_CwjGtxn_a______________`______"
     "____`_gb`_c`a___`_Ct````__Cx_a_cBi_C|_`bhB^Bdg_n}_h|f_mB^hBemK^MO^C^CJAs_CDuaBugBfd`Ij_anh"
     "`r________________________________________________a_h______________________________``Cdh`d"
     "fug`_____________a_______________________________________________________________f____`___"
     "_______`________a____________________c_c_______________b___`________________rb___`_e_a_b_u"
     "``_b_ad`__dBrbf`Bpn`f`hdpda__`_hzf`ui`i_{aa_Bm_`b``ak__hb`c__ghc_Bgd````ga_f__`h`bn_da____"
     "Bp__a``c`___v`_`i_```_`__hd`d`dge_e_Bi_bg_`bCnBa`_`_`___`hdBFNbjubBobEA^MI^Ll`DhBdejcc__h_"
     "k_c___`_`_DjonLi__nC^`BtfB^j_ane___dn_``________________`__baa_b_______a__a___`bc_Ee`__a_a"
     "______`h`a`x______x_________`h_Bk`}ad`d`d`aa`___`__b`ha``j_x_q_`_m`lB`DycabBkagBsbo`a_ka_B"
     "mBk_E`{aBom_ybB^bgr_f_cBdcc|__Bbbf_cBhBfBfCl`hdBbbBbbBffBri_i_m_e_`_i_m_e_`aBrjJugthfvd_Bh"
     "_gCcd`__Bj_`a_`u__fu`e}fgBnq_`cctda_xc_xBdBvb``n`Bl_a_`cbb_a_{`ab_gege{`_{aB^f_z`bcegBtaet"
     "`fqcfpebjeCnCgBuBqkBqedBbbfhdhb__tac__tf`Gn}_Bh_`_``na_`f_fB_d{h_ftibctpbbBdserug___Bsmebr"
     "h_``_ga_Bkab```_b_h_`wehdaBbc_f_hb_`_fBa_`_g`_Bnag`bbb___h___a_rip_waa`__`d_`_B|e___b_m_h_"
     "dBm_afchd``_f```t_e_`_c_`_`_b```a`_d_cc``eacih__`__Bd__ad__`__b_`______`_`f`{Bsaf`a__bch`_"
     "__a|Bnad__b`_``__fhFdBmab`b`_`ub`B`Bnaf`__`a_ihdkqBi___`d____dhdrzy`___`b_cbh`a_eFwBjag_`_"
     "DbB^B^hgjf`_`f_`_vd_```_______aghCdf`Beab``b_____y_hBfd__bf_f_d`aBlk_`a_ckCgehCt__a___CvB_"
     "_lhdg_Bc_e_d___chhqa`|`t__e_`_`Cge_`_Bdda__`_e__fhdd_`_B^c_`_`____ehdBg_`bhHtq```e`__k_B``"
     "ca`___kh_Cs_msfbok_BMxDdDm_ciGbFCjD_`kCBnn_dmhHMycBCeNFw|jaahDGdBBwe}_hb`Cm_hd|`c_hBnecbb_"
     "_hh_e_scqNnaBf`ahGdB^B^ubcw`wBjCib__BuebkC^`___i``agOGtBgB^D_DqBAP{b_e_`_Jam_{a`_lbfMjEIbD"
     "ickageh`_`_bHKzHnhaaNrdumn_mBl`ugDrBzHthBe`Bz`aadff`e|bB{sC`a_DxrjrjCugwEexxxe_pxx__``_```"
     "b_fb___e_ixx`_b`f_e_x`_b_c__ae_xxxxxxxxxxxxz`w_w_dw_w_dw_w_dw_w_dw_w_d__`BpBA^BubBpf_l_`cm"
     "c_mCCnh_rddGse_o`e_`_ccB|B__DnBkaee`hb__K^|_oBjbhc_Ony_bhGt|`_hb_G^}_a_`_e`c_f__H^e_b_`_m_"
     "Gc`geBgB`B`e_bhb`BIoBy_a_bCjBk_mG`b_y_`__`__h_b____d_b______a_`__`__________`__`b_e_b_b___"
     "h_oca_c_oBr`IlBjbDbjm`m_m_BchkF_Bv{kBjbge`ldExHycBGwaoakaGxdjb_mjbBvfhdBff|`jb`lgBeKvfl`ka"
     "iaBw__bn`jbheEq_Czh_CAcFDH^B^II|`LEl`OJomBDlEN`BA|CP`JKicBAJhFGFMe_|D^E^HnHPAnHPP|`HPP|`";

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
